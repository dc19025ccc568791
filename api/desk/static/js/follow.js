// For a page that has only to stay current.

import { keepCurrent } from "./live.js";

keepCurrent();
