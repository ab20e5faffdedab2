/** HTML, or a label for Graphviz. Only `html` makes it, so text from users can enter it only as text. */
export class Markup {
  constructor(readonly text: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

/** Splices markup, leaves out `false` and `undefined`, and escapes everything else. Attributes must be in quotes. */
export function html(parts: TemplateStringsArray, ...contents: readonly Content[]): Markup {
  return new Markup(String.raw({ raw: parts }, ...contents.map(render)));
}

function render(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (typeof content === "object") return content.map(render).join("\n");
  return content === false || content === undefined ? "" : escaped(String(content));
}

export const escaped = (text: string): string =>
  visible(text).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** Spells out what XML cannot hold, and what would hide or reorder the text around it. Line feeds and tabs stay. */
export const visible = (text: string): string =>
  text.replace(
    /(?![\n\t])[\p{Cc}\p{Cs}\p{Bidi_Control}\p{Noncharacter_Code_Point}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
