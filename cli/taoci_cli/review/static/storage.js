// What this tab remembers through a reload or a change of language, for as long as this server runs.

import { token } from "./api.js";

export const recall = (name) => JSON.parse(sessionStorage.getItem(`${token} ${name}`));
export const remember = (name, value) => sessionStorage.setItem(`${token} ${name}`, JSON.stringify(value));
