;; The loops that touch every byte. `window.ts` lays out the memory: the text from address 0, and then these arrays.
(module
  (import "window" "memory" (memory 1))
  (import "window" "cells" (global $cells i32))
  (import "window" "firstCells" (global $firstCells i32))
  (import "window" "starts" (global $starts i32))
  (import "window" "ends" (global $ends i32))
  (import "window" "lineEnds" (global $lineEnds i32))
  (import "window" "bounds" (global $bounds i32))
  (import "window" "units" (global $units i32))

  ;; Where the next copy of a cell goes.
  (global $spare (export "spare") (mut i32) (i32.const 0))
  ;; What `closingQuote` met: in the cell, and in the record.
  (global $hasDoubled (mut i32) (i32.const 0))
  (global $quotedLineEnds (mut i32) (i32.const 0))

  ;; Frames the plain records that start from `start` up to `stop`, as numbers `record` up to `most`, and gives the next
  ;; number. A plain record ends by `length`, within the limits, and has `special` only as a well-placed `quote`.
  (func (export "frame")
    (param $start i32) (param $stop i32) (param $length i32) (param $record i32) (param $most i32)
    (param $mostCells i32) (param $mostBytes i32) (param $mostLineEnds i32)
    (param $separator i32) (param $special i32) (param $quote i32) (result i32)
    (local $at i32) (local $cell i32) (local $block i32) (local $marks i64) (local $mark i32) (local $byte i32)
    (local $end i32) (local $slot i32) (local $part i32) (local $bytes v128)
    (local $separators v128) (local $specials v128)
    ;; Where there is no separator or no special byte it is -1, and LF, which is sought anyway, stands in.
    (local.set $separators
      (i8x16.splat (select (local.get $separator) (i32.const 0x0a) (i32.ge_s (local.get $separator) (i32.const 0)))))
    (local.set $specials
      (i8x16.splat (select (local.get $special) (i32.const 0x0a) (i32.ge_s (local.get $special) (i32.const 0)))))
    (global.set $quotedLineEnds (i32.const 0))
    (local.set $at (local.get $start))
    (local.set $block (i32.sub (local.get $start) (i32.const 64)))
    (local.set $cell (i32.load (i32.add (global.get $firstCells) (i32.shl (local.get $record) (i32.const 2)))))

    (block $done (loop $next
      ;; `marks` has a bit for each separator, special byte and line end in the 64 bytes at `block`.
      (if (i64.eqz (local.get $marks)) (then
        (local.set $block (i32.add (local.get $block) (i32.const 64)))
        (local.set $part (i32.const 0))
        (loop $parts
          (local.set $bytes (v128.load (i32.add (local.get $block) (local.get $part))))
          (local.set $marks (i64.or (local.get $marks) (i64.shl
            (i64.extend_i32_u (i8x16.bitmask (v128.or
              (v128.or
                (i8x16.eq (local.get $bytes) (local.get $separators))
                (i8x16.eq (local.get $bytes) (local.get $specials)))
              (v128.or
                (i8x16.eq (local.get $bytes) (i8x16.splat (i32.const 0x0d)))
                (i8x16.eq (local.get $bytes) (i8x16.splat (i32.const 0x0a)))))))
            (i64.extend_i32_u (local.get $part)))))
          (br_if $parts (i32.lt_u (local.tee $part (i32.add (local.get $part) (i32.const 16))) (i32.const 64))))
        (br $next)))

      (local.set $mark (i32.add (local.get $block) (i32.wrap_i64 (i64.ctz (local.get $marks)))))
      (local.set $marks (i64.and (local.get $marks) (i64.sub (local.get $marks) (i64.const 1))))
      (br_if $next (i32.lt_u (local.get $mark) (local.get $at)))
      (local.set $byte (i32.load8_u (local.get $mark)))
      (local.set $end (local.get $mark))

      (if (i32.eq (local.get $byte) (local.get $special)) (then
        (br_if $done (i32.or (i32.ne (local.get $byte) (local.get $quote)) (i32.ne (local.get $mark) (local.get $at))))
        (local.set $at (i32.add (local.get $at) (i32.const 1)))
        (br_if $done (i32.eqz (local.tee $end (call $closingQuote (local.get $at) (local.get $length)))))
        (local.set $byte (i32.load8_u (local.tee $mark (i32.add (local.get $end) (i32.const 1)))))
        (if (global.get $hasDoubled) (then
          (local.set $at (call $undouble (local.get $at) (local.get $end)))
          (local.set $end (global.get $spare))))))

      ;; The cell's text is from `at` up to `end`, and `byte`, at `mark`, follows the cell.
      (br_if $done (i32.ge_u (local.get $cell) (local.get $mostCells)))
      (local.set $slot (i32.add (global.get $cells) (i32.shl (local.get $cell) (i32.const 2))))
      (i32.store offset=0 (local.get $slot) (local.get $at))
      (i32.store offset=4 (local.get $slot) (local.get $end))
      (local.set $cell (i32.add (local.get $cell) (i32.const 2)))
      (local.set $at (i32.add (local.get $mark) (i32.const 1)))
      (br_if $next (i32.eq (local.get $byte) (local.get $separator)))

      (br_if $done (i32.and (i32.ne (local.get $byte) (i32.const 0x0d)) (i32.ne (local.get $byte) (i32.const 0x0a))))
      (local.set $at (i32.add (local.get $at) (i32.eq (i32.load16_u (local.get $mark)) (i32.const 0x0a0d))))
      (br_if $done (i32.gt_u (local.get $at) (local.get $length)))
      (br_if $done (i32.gt_u (i32.sub (local.get $mark) (local.get $start)) (local.get $mostBytes)))
      (br_if $done (i32.gt_u (global.get $quotedLineEnds) (local.get $mostLineEnds)))
      (local.set $slot (i32.shl (local.get $record) (i32.const 2)))
      (i32.store (i32.add (global.get $lineEnds) (local.get $slot)) (global.get $quotedLineEnds))
      (global.set $quotedLineEnds (i32.const 0))
      (i32.store (i32.add (global.get $starts) (local.get $slot)) (local.get $start))
      (i32.store (i32.add (global.get $ends) (local.get $slot)) (local.get $mark))
      (i32.store offset=4 (i32.add (global.get $firstCells) (local.get $slot)) (local.get $cell))
      (local.set $record (i32.add (local.get $record) (i32.const 1)))
      (local.set $start (local.get $at))
      (br_if $next (i32.and (i32.lt_u (local.get $record) (local.get $most)) (i32.lt_u (local.get $at) (local.get $stop))))))
    (local.get $record))

  ;; Finds the quote that closes the cell whose text starts at `at`, or gives 0.
  (func $closingQuote (param $at i32) (param $length i32) (result i32)
    (local $byte i32)
    (global.set $hasDoubled (i32.const 0))
    (loop $bytes
      (if (i32.ge_u (local.get $at) (local.get $length)) (then (return (i32.const 0))))
      (local.set $byte (i32.load8_u (local.get $at)))
      (local.set $at (i32.add (local.get $at) (i32.const 1)))
      (br_if $bytes (i32.gt_u (local.get $byte) (i32.const 0x22)))
      (if (i32.eq (local.get $byte) (i32.const 0x22)) (then
        (if (i32.ne (i32.load8_u (local.get $at)) (i32.const 0x22)) (then (return (i32.sub (local.get $at) (i32.const 1)))))
        (global.set $hasDoubled (i32.const 1))
        (local.set $at (i32.add (local.get $at) (i32.const 1)))))
      ;; An LF, or a CR with no LF after it.
      (global.set $quotedLineEnds (i32.add (global.get $quotedLineEnds) (i32.or
        (i32.eq (local.get $byte) (i32.const 0x0a))
        (i32.and (i32.eq (local.get $byte) (i32.const 0x0d)) (i32.ne (i32.load8_u (local.get $at)) (i32.const 0x0a))))))
      (br $bytes))
    (unreachable))

  ;; Copies a quote, as the tag, and then the text with its quotes undoubled, to `spare`. Gives where the text starts.
  (func $undouble (param $at i32) (param $end i32) (result i32)
    (local $text i32) (local $to i32) (local $byte i32)
    (i32.store8 (global.get $spare) (i32.const 0x22))
    (local.set $to (local.tee $text (i32.add (global.get $spare) (i32.const 1))))
    (loop $bytes
      (i32.store8 (local.get $to) (local.tee $byte (i32.load8_u (local.get $at))))
      (local.set $to (i32.add (local.get $to) (i32.const 1)))
      (local.set $at (i32.add (local.get $at) (select (i32.const 2) (i32.const 1) (i32.eq (local.get $byte) (i32.const 0x22)))))
      (br_if $bytes (i32.lt_u (local.get $at) (local.get $end))))
    (global.set $spare (local.get $to))
    (local.get $text))

  ;; Decodes the UTF-8 of one column, for the records from `record` up to `count`, into `units`, and notes in `bounds`
  ;; where each record's end. A cell gives none if it is over `mostBytes`, or has more than ASCII and three-byte codes.
  (func (export "decodeUtf8") (param $record i32) (param $count i32) (param $position i32) (param $mostBytes i32)
    (local $slot i32) (local $cell i32) (local $at i32) (local $end i32) (local $length i32) (local $next i32)
    (local $word i32) (local $unit i32)
    (loop $records
      (local.set $slot (i32.shl (local.get $record) (i32.const 2)))
      (local.set $cell (i32.add
        (i32.load (i32.add (global.get $firstCells) (local.get $slot)))
        (i32.shl (local.get $position) (i32.const 1))))
      (block $declined
        (br_if $declined (i32.ge_u (local.get $cell) (i32.load offset=4 (i32.add (global.get $firstCells) (local.get $slot)))))
        (local.set $cell (i32.add (global.get $cells) (i32.shl (local.get $cell) (i32.const 2))))
        (local.set $at (i32.load offset=0 (local.get $cell)))
        (local.set $end (i32.load offset=4 (local.get $cell)))
        (br_if $declined (i32.gt_u (i32.sub (local.get $end) (local.get $at)) (local.get $mostBytes)))
        (local.set $next (local.get $length))
        (loop $characters (if (i32.lt_u (local.get $at) (local.get $end)) (then
          (local.set $word (i32.load (local.get $at)))
          (if (i32.and (local.get $word) (i32.const 0x80))
            (then
              (local.set $unit (i32.or (i32.or
                (i32.shl (i32.and (local.get $word) (i32.const 0x0f)) (i32.const 12))
                (i32.and (i32.shr_u (local.get $word) (i32.const 2)) (i32.const 0xfc0)))
                (i32.and (i32.shr_u (local.get $word) (i32.const 16)) (i32.const 0x3f))))
              (br_if $declined (i32.ne (i32.and (local.get $word) (i32.const 0xc0c0f0)) (i32.const 0x8080e0)))
              (br_if $declined (i32.lt_u (local.get $unit) (i32.const 0x800)))
              (br_if $declined (i32.eq (i32.and (local.get $unit) (i32.const 0xf800)) (i32.const 0xd800)))
              (local.set $at (i32.add (local.get $at) (i32.const 3))))
            (else
              (local.set $unit (i32.and (local.get $word) (i32.const 0x7f)))
              (local.set $at (i32.add (local.get $at) (i32.const 1)))))
          (i32.store16 (i32.add (global.get $units) (i32.shl (local.get $next) (i32.const 1))) (local.get $unit))
          (local.set $next (i32.add (local.get $next) (i32.const 1)))
          (br $characters))))
        (if (i32.eq (local.get $at) (local.get $end)) (then (local.set $length (local.get $next)))))
      (i32.store offset=4 (i32.add (global.get $bounds) (local.get $slot)) (local.get $length))
      (br_if $records (i32.lt_u (local.tee $record (i32.add (local.get $record) (i32.const 1))) (local.get $count))))))
