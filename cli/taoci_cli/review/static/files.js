// The dialog that downloads accepted words, and exports and imports decisions.

import { problem, readFile, send, upload } from "./api.js";
import { $, element, onFiles } from "./dom.js";
import { t } from "./language.js";
import { explain, technical } from "./problems.js";

/** Run `job`, and show the texts and nodes that it returns or its failure. */
async function report(job) {
  $("import-replace").hidden = true;
  $("files-result").textContent = "…";
  $("files-result").replaceChildren(...[await job().catch(explain)].flat());
}

async function save(path, name) {
  const response = await send(path);
  const link = element("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  const notices = JSON.parse(response.headers.get("X-Taoci-Notices") ?? "[]");
  return [t(notices.length ? "downloadedWithNotes" : "downloaded", { name }), ...technical(notices.join(" "))];
}

/** `formats` maps each format to its file's name. `state` gives the latest state. `onImported` gets the undo step. */
export function setUpFiles(formats, state, onImported) {
  for (const format of Object.keys(formats)) $("format").append(new Option(t(`format.${format}`) ?? format, format));
  $("format").value = "plain";
  $("open-files").onclick = () => {
    report(async () => "");
    $("files").showModal();
  };
  $("files").onclose = () => $("list").focus();
  $("download").onclick = () =>
    report(async () => {
      const format = $("format").value;
      return state().accepted ? save(`accepted?format=${format}`, formats[format]) : t("noneAccepted");
    });
  $("export").onclick = () => report(() => save("decisions", "decisions.tsv"));

  /** With `before`, the copy that was imported a moment ago, the file overrules opposite decisions. */
  async function importFile(file, before) {
    const copy = await readFile(file, state().largest_upload);
    // The user agreed to overrule the words that were named, and a file that was saved again may hold others.
    const isChanged = before && (await before.text()) !== (await copy.text());
    if (isChanged) throw problem({ kind: "fileChanged", values: { name: file.name } });
    const { changed, unchanged, conflicts, absent, step } = await upload(`decisions?replace=${!!before}`, copy);
    const done = t("imported", { changed, unchanged });
    await onImported(step, done);
    const some = (key, words) => words.length && t(key, { n: words.length, words: words.slice(0, 5).join("、") });
    $("import-replace").hidden = !conflicts.length;
    $("import-replace").onclick = () => report(() => importFile(file, copy));
    return [done, step && t("undoImport"), some("absent", absent), some("conflicts", conflicts)].filter(Boolean).join(" ");
  }
  onFiles($("import"), $("import-file"), ([file]) => report(() => importFile(file)));
}
