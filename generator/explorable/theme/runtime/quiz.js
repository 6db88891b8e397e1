/** Quizzes: answers, marks and a second try. */
import { all, label, on, onAction, one, setText } from "./page.js";
import { recall, remember } from "./progress.js";

/** @param {any} quiz @param {boolean} marked */
function showMarks(quiz, marked) {
  quiz.toggleAttribute("data-marked", marked);
  for (const answer of all(".answer", quiz)) {
    one("input", answer).disabled = marked;
    one(".reason", answer).hidden = !marked || !(one(":checked", answer) || answer.hasAttribute("data-correct"));
  }
  const points = Number(quiz.getAttribute("data-points"));
  const [score, total] = ["[data-correct] :checked", ".question"].map(
    (selector) => all(selector, quiz).length * points,
  );
  setText(one('[role="status"]', quiz), marked ? label("score", { score, total }) : "");
  setText(one('[data-action="mark"]', quiz), label(marked ? "retry" : "check_answers"));
}

/** @param {any} quiz */
function saveAnswers(quiz) {
  const answers = Object.fromEntries(all(":checked", quiz).map((input) => [input.name, input.value]));
  remember(quiz.id, { answers, marked: quiz.hasAttribute("data-marked") });
}

/** @param {Element} quiz */
function isComplete(quiz) {
  return all(".question", quiz).every((question) => one(":checked", question));
}

/** @param {ParentNode} root */
export function adoptQuizzes(root) {
  for (const quiz of all("[data-quiz]", root)) {
    const saved = recall(quiz.id);
    for (const input of all(".answer input", quiz)) input.checked = saved?.answers?.[input.name] === input.value;
    showMarks(quiz, Boolean(saved?.marked) && isComplete(quiz));
  }
}

export function startQuizzes() {
  on("change", "[data-quiz]", saveAnswers);
  onAction("mark", (button) => {
    const quiz = button.closest("[data-quiz]");
    const retrying = quiz.hasAttribute("data-marked");
    if (!retrying && !isComplete(quiz)) return setText(one('[role="status"]', quiz), label("unanswered"));
    showMarks(quiz, !retrying);
    if (retrying) {
      for (const input of all(":checked", quiz)) input.checked = false;
      one("input", quiz).focus();
    }
    saveAnswers(quiz);
  });
}
