import { startChrome } from "./chrome.js";
import { startFigures } from "./figures.js";
import { startHandles } from "./handles.js";
import { adopt, startLessons } from "./lessons.js";
import { startQuizzes } from "./quiz.js";
import { startScenes } from "./scenes.js";
import { startSearch } from "./search.js";

startHandles();
startFigures();
startLessons();
startQuizzes();
startScenes();
startSearch();
startChrome();
adopt(document);
