// Choosing the picture under a map, from the book's folder or from anywhere on the computer.

import { button, h, openDialog, refill } from "../../page/dom.mjs";
import { capitalized } from "../../page/names.mjs";
import { withCode } from "../words.mjs";
import { resize } from "./edits.mjs";

const MOST_MIB = 20, LONGER_SIDE = 1200;

export const pictureAddress = (page, path) => `/map-picture?${new URLSearchParams({ page, path })}`;

/** A canvas with the picture's proportions. */
async function canvasFor(address, name) {
  const image = Object.assign(new Image(), { src: address });
  await image.decode().catch(() => {
    throw new Error(`\`${name}\` can't be shown: it is damaged or missing, is over ${MOST_MIB} MiB, or isn't a picture`);
  });
  const sides = [image.naturalWidth || 3, image.naturalHeight || 2];
  return sides.map((side) => Math.round((side * LONGER_SIDE) / Math.max(...sides)));
}

function dataAddress(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result), onerror: () => reject(reader.error) });
    reader.readAsDataURL(file);
  });
}

export async function choosePicture(draft) {
  const complaint = h("div", { role: "alert" }), { art, spaces } = draft.drawing;
  const fit = h("input", { type: "checkbox", checked: !draft.saved.is_grid && !art });
  const attempt = (work) => () => work().then(() => dialog.close(), (error) => refill(complaint, h("p.aside.bad", withCode(capitalized(error.message)), ".")));
  const use = async (path) => {
    const canvas = path && (await canvasFor(pictureAddress(draft.page, path), path));
    draft.change((drawing) => {
      drawing.art = path;
      if (canvas && (fit.checked || !spaces.length)) resize(drawing, canvas);
    });
  };
  const bringIn = async () => {
    const [file] = input.files;
    input.value = "";
    if (file.size > MOST_MIB << 20) throw new Error(`\`${file.name}\` is larger than the limit of ${MOST_MIB} MiB`);
    const address = await dataAddress(file);
    await canvasFor(address, file.name);
    await use(await draft.ask("import", { name: file.name, data: address.slice(address.indexOf(",") + 1) }));
  };
  const input = h("input", { type: "file", hidden: true, accept: ".png,.jpg,.jpeg,.gif,.webp,.svg", onchange: attempt(bringIn) });
  const choice = (path) => {
    const contents = [h("img", { src: pictureAddress(draft.page, path), alt: "", loading: "lazy" }), h("span", path)];
    return button(".picture-choice", contents, attempt(() => use(path)), { "aria-current": path === art && "true" });
  };
  const paths = await draft.ask("pictures");
  const dialog = openDialog(
    "The picture under the map",
    h(
      "div.picture-chooser",
      complaint,
      paths.length ? h("div.picture-choices", paths.map(choice)) : h("p.faint", "The book's folder has no pictures yet."),
      spaces.length > 0 && h("label.row", fit, `Stretch the spaces to the picture's proportions${draft.saved.is_grid ? ", which turns the grid into shapes" : ""}`),
      h("div.row", button(".button.primary", "Bring one in…", () => input.click()), art && button(".button", "No picture", attempt(() => use(""))), input),
      h("p.faint", "A picture that you bring in is copied to the book's ", h("code", "art"), " folder."),
    ),
  );
}
