# Builtins that take a filter, and short forms of native ones.
#
# Each definition starts a line, and none calls itself: loops are made of the intrinsics in
# resolve/calls.rs, or of an inner definition. Order does not matter. Names that begin with `_` are
# for this file alone, and `jaq::name` is a native function of jaq-std.

# Control
def empty: _empty;
def error(message): message | error;
def not: if . then false else true end;
def select(condition): if condition then . else _empty end;
def recurse: ..;
def recurse(next): _recurse(next);
def recurse(next; condition): _recurse(next | select(condition));
def repeat(f): _forever as $round | f;
def while(condition; next): select(condition) | recurse(next; condition);
def until(condition; next): _until(condition; next);
def range($end): _range(0; $end);
def range($start; $end): _range($start; $end);
def range($start; $end; $step): _range($start; $end; $step);

# Parts of a stream
def first(source): _window(0; 1; source);
def last(source): reduce source as $item ([]; [$item]) | .[];
def limit($count; source):
  if $count > 0 then _window(0; $count - 0 | ceil; source)
  else select($count != 0) | error("limit doesn't support negative count") end;
def skip($count; source):
  if $count >= 0 then _window($count - 0 | floor; infinite; source)
  else error("skip doesn't support negative count") end;
def nth($position; source):
  if $position >= 0 then _window($position - 0 | floor; 1; source)
  else error("nth doesn't support negative indices") end;
def first: .[0];
def last: .[-1];
def nth($position): .[$position];
def add(source): reduce source as $item (null; . + $item);

# Tests
def isempty(source): _any(source | true) | not;
def any(source; condition): _any(source | condition);
def any(condition): _any(.[] | condition);
def any: _any(.[]);
def all(source; condition): _any(source | condition | not) | not;
def all(condition): all(.[]; condition);
def all: all(.[]; .);
def in(container): . as $key | container | has($key);
def inside(whole): . as $part | whole | contains($part);
def isfinite: type == "number" and (isinfinite | not);

# Selection by type
def values: select(. != null);
def nulls: select(. == null);
def booleans: select(type == "boolean");
def numbers: select(type == "number");
def strings: select(type == "string");
def arrays: select(type == "array");
def objects: select(type == "object");
def iterables: select(_is_container);
def scalars: select(_is_container | not);
def finites: select(isfinite);
def normals: select(isnormal);

# Arrays and objects
def map(f): [.[] | f];
def map_values(f): .[] |= f;
def with_entries(f): [_entries | f] | from_entries;
def walk(f): def visit: if type == "array" then _keeping_tag(map(visit)) elif type == "object" then .[] |= visit end | _keeping_tag(f); visit;
# Each key is an array of all that `f` yields, unless it is known to yield one value.
def _keys_by(f): if _is_single(f) and type == "array" then map(f) else map([f]) end;
def sort_by(f): _sort_by(_keys_by(f));
def group_by(f): _group_by(_keys_by(f));
def unique_by(f): _unique_by(_keys_by(f));
def min_by(f): _min_by(_keys_by(f));
def max_by(f): _max_by(_keys_by(f));
def count_by(f): map(f) | _count_keys;
def flatten: flatten(infinite);
def index($part): indices($part)[0];
def rindex($part): indices($part)[-1:][0];
def transpose: . as $rows | [range(map(length) | max // 0) as $column | $rows | map(.[$column])];
def combinations:
  def extend($rows; $done): if $done == ($rows | length) then . else . + ($rows[$done][] | [.]) | extend($rows; $done + 1) end;
  . as $rows | [] | extend($rows; 0);
def combinations($count): [range($count) as $row | .] | combinations;

# SQL-style operators
def INDEX(source; key): reduce source as $row ({}; .[$row | key | tostring] = $row);
def INDEX(key): INDEX(.[]; key);
def JOIN($table; key): map([., $table[key]]);
def JOIN($table; source; key): source | [., $table[key]];
def JOIN($table; source; key; combine): JOIN($table; source; key) | combine;
def IN(candidates): . as $wanted | _any(candidates == $wanted);
def IN(source; candidates): _any(source == candidates);

# Paths and streams
def path(f): _paths(f);
def paths(condition): path(.. | select(condition)) | select(length > 0);
def del(f): f |= _empty;
def pick(f): . as $whole | reduce path(f) as $path (null; setpath($path; $whole | getpath($path)));
def truncate_stream(events): . as $depth | null | events | select(.[0] | length > $depth) | .[0] |= .[$depth:];
def fromstream(events):
  foreach events as $event ([null, false];
    (if .[1] then [null, false] else . end)
    | if $event | length == 2 then setpath([0] + $event[0]; $event[1]) | .[1] = ($event[0] | length == 0)
      else .[1] = ($event[0] | length == 1) end;
    select(.[1])[0]);

# Strings and regular expressions
def trimstr($affix): ltrimstr($affix) | rtrimstr($affix);
def match(pattern): _match(pattern);
def match(pattern; flags): _match(pattern; flags);
def capture(pattern): _capture(pattern);
def capture(pattern; flags): _capture(pattern; flags);
def scan($pattern): _scan($pattern; null);
def scan($pattern; $flags): _scan($pattern; $flags);
def split($pattern; $flags): _split($pattern; $flags);
def splits($pattern): _split($pattern; null)[];
def splits($pattern; $flags): _split($pattern; $flags)[];
def sub($pattern; replacement): sub($pattern; replacement; null);
def gsub($pattern; replacement): sub($pattern; replacement; "g");
def gsub($pattern; replacement; flags): sub($pattern; replacement; flags + "g");
def sub($pattern; replacement; $flags):
  if _is_atom(replacement) then _replace($pattern; $flags; replacement)
  else _cut($pattern; $flags) as [$gaps, $captures] | _stitch($gaps; $captures | map([replacement])) end;

# Dates
def todate: todateiso8601;
def fromdate: fromdateiso8601;

# The run
def debug(message): (message | debug | _empty), .;
def halt_error: halt_error(5);
def modulemeta: _modulemeta($__search);
def get_search_list: $__search;
def get_prog_origin: $__origin;
def have_decnum: true;
def have_literal_numbers: true;

# Mathematics that Rust's standard library lacks. `_number` gives jq's error for other types.
def erf: _number | jaq::erf;
def erfc: _number | jaq::erfc;
def j0: _number | jaq::j0;
def j1: _number | jaq::j1;
def y0: _number | jaq::y0;
def y1: _number | jaq::y1;
def tgamma: _number | jaq::tgamma;
def lgamma: _number | jaq::lgamma;
def gamma: lgamma;
def lgamma_r: [lgamma, if . < 0 and . != floor and floor % 2 != 0 then -1 else 1 end];
def frexp: _number | jaq::frexp;
def modf: _number | jaq::modf;
def logb: if _number == 0 then -infinite elif isinfinite or isnan then fabs else jaq::ilogb end;
def significand: if _number == 0 or isinfinite or isnan then . + 0 else frexp[0] * 2 end;
def jn(order; x): jaq::jn(order | _small_integer; x | _number);
def yn(order; x): jaq::yn(order | _small_integer; x | _number);
def ldexp(x; exponent): jaq::ldexp(x | _number; exponent | _small_integer);
def scalb(x; exponent):
  (exponent | _number) as $power | (x | _number) as $x
  | if $power | isinfinite then $x * pow(2; $power) elif $power == ($power | floor) then ldexp($x; $power) else nan end;
def scalbln(x; exponent): ldexp(x; exponent);
def remainder(x; y): jaq::remainder(x | _number; y | _number);
def drem(x; y): remainder(x; y);
def fdim(x; y): jaq::fdim(x | _number; y | _number);
def nextafter(x; y): jaq::nextafter(x | _number; y | _number);
def nexttoward(x; y): nextafter(x; y);
def asinh: _number | jaq::asinh;
def acosh: _number | jaq::acosh;
def atanh: _number | jaq::atanh;
