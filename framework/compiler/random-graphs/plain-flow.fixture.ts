// The oracle: every operator over arrays, evaluated at once, in the order that the design promises.
import {
  compareKeys,
  distinctKeys,
  groupsOf,
  keyOf,
  plainAggregates,
  sorted,
  Unfit,
  withKey,
} from "./plain-values.fixture.js";

const MOST_ROWS = 300;
/** The least memory that the graphs are run with. Views and candidates must fit in it. */
export const LEAST_MEMORY = 16 * 1024;

const objectOf = (names, valueOf) => Object.fromEntries(names.map((name) => [name, valueOf(name)]));
const pairsOf = (names) => (Array.isArray(names) ? names.map((name) => [name, name]) : Object.entries(names));
const namesIn = (model) => Object.keys(model.fields);

/** What the package exports, over plain flows. `isShuffled` tells by a join's name whether its master is large. */
export function plainOperators(isShuffled, { refusesLarge = false } = {}) {
  function mustFit(rows) {
    if (!refusesLarge) return rows;
    const values = rows.flatMap((row) => ["", ...Object.values(row)]);
    if (values.reduce((size, value) => size + 56 + 4 * String(value).length, 0) > LEAST_MEMORY) throw new Unfit();
    return rows;
  }

  class PlainFlow {
    /** Rows are cut to `names`, and filled with null. */
    constructor(names, rows) {
      if (refusesLarge && rows.length > MOST_ROWS) throw new Unfit();
      this.names = names;
      this.rows = rows.map((row) => objectOf(names, (name) => row[name] ?? null));
    }

    of(rows, added = []) {
      return new PlainFlow([...this.names, ...added], rows);
    }
    filter(keep) {
      return this.of(this.rows.filter((row) => keep(row)));
    }
    branch(ports, choose) {
      return objectOf(ports, (port) => this.filter((row) => choose(row) === port));
    }
    update(change) {
      return this.extend({}, change);
    }
    extend(fields, fill) {
      const rows = this.rows.map((row) => ({ ...row, ...fill(row) }));
      return this.of(rows, Object.keys(fields));
    }
    project(names) {
      return new PlainFlow(names, this.rows);
    }
    rename(names) {
      const pairs = this.names.map((name) => [name, names[name] ?? name]);
      const rows = this.rows.map((row) => taken(row, pairs));
      return new PlainFlow(Object.values(Object.fromEntries(pairs)), rows);
    }
    restructure(target) {
      return this.project(namesIn(target));
    }
    convert(target, convert) {
      return this.extract({ out: target }, (row, emit) => emit.out(convert(row))).out;
    }
    extract(outputs, body) {
      return emitted(outputs, this.rows, body);
    }
    logging() {
      return this;
    }
    check() {
      return this;
    }
    checkpoint() {
      return this;
    }
    checkTotals(choose, passes) {
      // What each aggregate is over no rows has examples of its own.
      if (this.rows.length === 0) throw new Unfit();
      passes(this.summarize([], choose).rows[0]);
      return this;
    }

    /** Each row with the other side's rows of its key. */
    matched(other, { on, name }, inKeyOrder = isShuffled(name)) {
      const [own, theirs] = [0, 1].map((side) => pairsOf(on).map((pair) => pair[side]));
      const rows = inKeyOrder ? sorted(this.rows, own) : this.rows;
      return rows.map((row) => [row, withKey(other.rows, theirs, keyOf(row, own))]);
    }
    mastered(master, options) {
      const pairs = this.matched(master, options).map(([row, candidates]) => [
        row,
        options.select ? options.select(mustFit(candidates), row) : candidates[0],
      ]);
      const missed = this.of(pairs.filter(([, chosen]) => !chosen).map(([row]) => row));
      return { pairs, found: pairs.filter(([, chosen]) => chosen), missed };
    }
    masterCheck(master, options) {
      const { found, missed } = this.mastered(master, options);
      return { found: this.of(found.map(([row]) => row)), missed };
    }
    masterJoin(master, options) {
      const { found, missed } = this.mastered(master, options);
      return { joined: this.joined(found, options), missed };
    }
    masterJoinUpdate(master, options) {
      const { found, missed } = this.mastered(master, options);
      return { updated: this.of(found.map(([row, chosen]) => ({ ...row, ...options.update(row, chosen) }))), missed };
    }
    masterBranch(master, options) {
      const { pairs } = this.mastered(master, options);
      const rowsOf = (port) => pairs.filter((pair) => options.choose(...pair) === port).map(([row]) => row);
      return objectOf(options.ports, (port) => this.of(rowsOf(port)));
    }
    joined(pairs, { take }) {
      const rows = pairs.map(([row, other]) => ({ ...row, ...taken(other, pairsOf(take)) }));
      return this.of(rows, Object.values(Object.fromEntries(pairsOf(take))));
    }
    innerJoin(other, options) {
      return this.joined(this.matched(other, options).flatMap(eachPair), options);
    }
    leftJoin(other, options) {
      return this.joined(this.matched(other, options).flatMap(eachPairOrAlone), options);
    }
    fullJoin(other, options) {
      const backward = pairsOf(options.on).map(([own, theirs]) => [theirs, own]);
      const own = backward.map(([, name]) => name);
      const unmatched = other.rows
        .map((row) => [taken(row, backward), row])
        .filter(([key]) => withKey(this.rows, own, keyOf(key, own)).length === 0);
      const pairs = [...this.matched(other, options, true).flatMap(eachPairOrAlone), ...unmatched];
      pairs.sort(([a], [b]) => compareKeys(keyOf(a, own), keyOf(b, own)));
      return this.joined(pairs, options);
    }

    summarize(by, choose) {
      const aggregates = choose(plainAggregates);
      const names = Object.keys(aggregates);
      const total = (rows) => ({ ...rows[0], ...objectOf(names, (name) => aggregates[name](rows)) });
      return new PlainFlow([...by, ...names], groupsOf(this.rows, by).map(total));
    }
    distinct(by = this.names) {
      return this.of(groupsOf(this.rows, by).map(([first]) => first));
    }
    fold(by, combine) {
      const folded = (rows) => rows.reduce((left, right) => ({ ...left, ...combine(left, right) }));
      return this.of(groupsOf(this.rows, by).map(folded));
    }
    numberRows(property, { by = [], order }) {
      const numbered = (rows) => sorted(rows, order).map((row, i) => ({ ...row, [property]: i + 1 }));
      return this.of(groupsOf(this.rows, by).flatMap(numbered), [property]);
    }
    groupSort(grouping, outputs, body) {
      return coGroup({ rows: this.groupBy(grouping) }, outputs, ({ rows }, emit) => body(rows, emit));
    }
    groupBy({ by, order = [] }) {
      return { by, rows: sorted(this.rows, order) };
    }
    view({ by = [], order = [] } = {}) {
      const rows = mustFit(sorted(this.rows, [...by, ...order]));
      return { get: (...key) => withKey(rows, by, key), [Symbol.iterator]: () => rows.values() };
    }
  }

  function emitted(outputs, calls, body) {
    const ports = Object.keys(outputs);
    const rows = objectOf(ports, () => []);
    const emit = objectOf(ports, (port) => (row, rest) => void rows[port].push({ ...row, ...rest }));
    for (const argument of calls) body(argument, emit);
    return objectOf(ports, (port) => new PlainFlow(namesIn(outputs[port]), rows[port]));
  }

  function coGroup(inputs, outputs, body) {
    const keys = distinctKeys(Object.values(inputs).flatMap(({ by, rows }) => rows.map((row) => keyOf(row, by))));
    const groups = (key) => objectOf(Object.keys(inputs), (name) => withKey(inputs[name].rows, inputs[name].by, key));
    return emitted(outputs, keys.map(groups), body);
  }

  return {
    coGroup,
    given: (model, rows) => new PlainFlow(namesIn(model), rows),
    empty: (model) => new PlainFlow(namesIn(model), []),
    confluent: (...flows) => flows[0].of(flows.flatMap((flow) => flow.rows)),
  };
}

const taken = (row, pairs) => Object.fromEntries(pairs.map(([from, to]) => [to, row[from]]));
const eachPair = ([row, others]) => others.map((other) => [row, other]);
const eachPairOrAlone = ([row, others]) => eachPair([row, others.length > 0 ? others : [{}]]);
