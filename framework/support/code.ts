/** JavaScript source. Only `js` makes it, so text from users can enter it only as a quoted value. */
class Code {
  constructor(readonly text: string) {}
}

export type { Code };

type Splice = Code | readonly Code[] | string | number | boolean | null;

/** Splices code, puts a list of code on lines of its own, and quotes everything else. */
export function js(parts: TemplateStringsArray, ...splices: readonly Splice[]): Code {
  let text = parts[0];
  for (let index = 0; index < splices.length; index++) text += render(splices[index]) + parts[index + 1];
  return new Code(text);
}

function render(splice: Splice): string {
  if (splice instanceof Code) return splice.text;
  return Array.isArray(splice) ? splice.map(render).join("\n") : JSON.stringify(splice);
}

export function joined(items: readonly Code[], separator: Code): Code {
  return new Code(items.map(render).join(separator.text));
}

export const commas = (items: readonly Code[]): Code => joined(items, js`, `);

/** V8 is slow to make a literal of 128 properties or more, and to read it. A constructor does better, up to a point. */
const CONSTRUCTED = { least: 128, most: 360 };

let evaluated = 0;
let constructed = 0;

/** An expression for a plain object. */
export function objectLiteral(entries: readonly (readonly [string, Code])[]): Code {
  if (entries.length < CONSTRUCTED.least || entries.length > CONSTRUCTED.most)
    return js`{ ${commas(entries.map(([name, value]) => js`${name}: ${value}`))} }`;
  const names = commas(entries.map(([name]) => js`${name}`));
  const values = commas(entries.map(([, value]) => value));
  return js`new (constructors.of${constructed++} ??= constructorOf([${names}]))(${values})`;
}

function constructorOf(names: readonly string[]): unknown {
  const body = js`
    function Plain(${commas(names.map((_, index) => js`value${index}`))}) {
      ${names.map((name, index) => js`this[${name}] = value${index};`)}
    }
    Plain.prototype = Object.prototype;
    new Plain(); // Its properties can then take any values, with no change of shape.
    return Plain;`;
  return evaluate("plain", {}, body);
}

/**
 * Runs `body` with `bindings` in scope, and gives what it returns. Each evaluation is a script of its own, even for
 * equal text, so that V8 specializes it for these bindings and no others. Two more names are in scope for `objectLiteral`.
 */
export function evaluate<T>(label: string, bindings: Record<string, unknown>, body: Code): T {
  const source = `"use strict";\n${body.text}\n//# sourceURL=sumida-generated/${label}-${evaluated++}.js`;
  const scope = { ...bindings, constructors: {}, constructorOf };
  // oxlint-disable-next-line typescript/no-implied-eval -- the one place where generated code comes to life
  return new Function(...Object.keys(scope), source)(...Object.values(scope)) as T;
}
