// The word lists whose words are hidden: each has a switch, and one that was added here can be removed.

import { answerTo, query, readFile, upload } from "./api.js";
import { $, element, onFiles, whole } from "./dom.js";
import { t } from "./language.js";
import { clearProblem, showProblem } from "./problems.js";

export class Glossaries {
  #drawn;
  #switched;
  #page;

  /** `switched` gets a path and whether it is on. `page` can `refresh` its state, and `record` a step to undo. */
  constructor(largest, switched, page) {
    this.#switched = switched;
    this.#page = page;
    onFiles($("choose-known"), $("known-file"), async (files) => {
      clearProblem();
      const errors = [];
      for (const file of files) {
        try {
          // One that was here already may have been switched off.
          switched((await upload("glossaries", await readFile(file, largest))).path, true);
        } catch (error) {
          errors.push(error);
        }
      }
      if (errors.length) showProblem(errors);
      await page.refresh();
    });
  }

  draw(glossaries, known) {
    const drawn = JSON.stringify(glossaries);
    if (drawn !== this.#drawn) $("glossaries").replaceChildren(...glossaries.map((each) => this.#node(each)));
    this.#drawn = drawn;
    for (const box of $("glossaries").querySelectorAll("input")) box.checked = known.includes(box.value);
  }

  #node({ path, name, words, removable }) {
    const box = Object.assign(element("input"), { type: "checkbox", value: path, disabled: words === null });
    box.onchange = () => this.#switched(path, box.checked);
    const size = element("span", "muted", words === null ? t("unreadable") : whole(words));
    const label = element("label", "check", box, element("bdi", "", name), size);
    label.title = path;
    const remove = Object.assign(element("button", "link", t("remove")), { hidden: !removable });
    remove.onclick = async () => {
      remove.disabled = true;
      $("list").focus();
      const request = answerTo(query("glossaries", { path }), { method: "DELETE" });
      const { step } = await request.finally(() => (remove.disabled = false));
      this.#page.record(step, t("did.remove", { name }));
      await this.#page.refresh();
    };
    return element("li", "heading", label, remove);
  }
}
