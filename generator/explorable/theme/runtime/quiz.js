/** Quizzes: answers, marks and a second try. */
import { all, label, on, onSinglePress, one, setText } from "./page.js";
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
function unanswered(quiz) {
  return all(".question", quiz).filter((question) => !one(":checked", question));
}

/** @param {Element} question @param {boolean} missing */
function flagMissing(question, missing) {
  question.ariaInvalid = missing ? "true" : null;
  one(".missing", question)?.toggleAttribute("hidden", !missing);
}

/** @param {Element} quiz @param {Element[]} questions */
function pointAt(quiz, questions) {
  setText(one('[role="status"]', quiz), label("unanswered"));
  for (const question of questions) flagMissing(question, true);
  one("input", questions[0]).focus({ preventScroll: true });
  questions[0].scrollIntoView({ block: "nearest" });
}

/** @param {Element} quiz */
export function restoreQuiz(quiz) {
  const saved = recall(quiz.id);
  for (const input of all(".answer input", quiz)) input.checked = saved?.answers?.[input.name] === input.value;
  showMarks(quiz, Boolean(saved?.marked) && !unanswered(quiz).length);
}

export function startQuizzes() {
  on("change", "[data-quiz] .question", (question) => {
    const quiz = question.closest("[data-quiz]");
    flagMissing(question, false);
    if (!unanswered(quiz).length) setText(one('[role="status"]', quiz), "");
    saveAnswers(quiz);
  });
  onSinglePress("mark", (button) => {
    const quiz = button.closest("[data-quiz]");
    const retrying = quiz.hasAttribute("data-marked");
    if (!retrying && unanswered(quiz).length) return pointAt(quiz, unanswered(quiz));
    showMarks(quiz, !retrying);
    if (retrying) {
      for (const input of all(":checked", quiz)) input.checked = false;
      one("input", quiz).focus();
      one(".question", quiz).scrollIntoView({ block: "nearest" });
    }
    saveAnswers(quiz);
  });
}
