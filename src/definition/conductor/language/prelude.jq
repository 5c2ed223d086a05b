# The builtins of Conductor's jq that need no native code, in its own grammar.

def select(f): if f then . else empty end;
def map(f): [.[] | f];
def map_values(f): .[] |= f;
def with_entries(f): [to_entries[] | f] | from_entries;
def in(container): . as $key | container | has($key);
def inside(whole): . as $part | whole | contains($part);

def nulls: select(. == null);
def values: select(. != null);
def booleans: select(type == "boolean");
def numbers: select(type == "number");
def strings: select(type == "string");
def arrays: select(type == "array");
def objects: select(type == "object");
def iterables: select(. >= []);
def scalars: select(. < []);

def add: reduce .[] as $next (null; . + $next);
def any: any(.);
def all: all(.);
def any(f): reduce .[] as $next (false; . or ($next | f));
def all(f): reduce .[] as $next (true; . and ($next | f));
def any(source; f): [source] | any([f] | any);
def all(source; f): [source] | all([f] | all);
def flatten: flatten(infinite);

def sort: sort(.);
def group: group(.);
def unique: unique(.);
def min: min(.);
def max: max(.);
def unique(f): [group(f)[][0]];
def sort_by(f): sort(f);
def group_by(f): group(f);
def unique_by(f): unique(f);
def min_by(f): min(f);
def max_by(f): max(f);

def first: .[0];
def last: .[-1];
def nth($n): .[$n];
def first(f): [f][:1][];
def last(f): [f][-1];
def limit($n; f): if $n < 0 then f else [f] | .[keys[] | select($n - . >= 1)] end;
def nth($n; f): if $n < 0 then error("nth doesn't support negative indices") else last(limit($n + 1; f)) end;
def range(upto): range(0; upto);
def range(from; upto): range(from; upto; 1);

def recurse(f; condition): def go: ., (f | select(condition) | go); go;
def recurse(f): recurse(f; . != null);
def recurse: recurse(.[]?);
def recurse_down: recurse;
def until(condition; f): def go: if condition then . else f | go end; go;
def while(condition; f): def go: select(condition) | ., (f | go); try go catch select(. != "break");
def walk(f):
  if type == "array" then map(walk(f))
  elif type == "object" then . as $old | reduce keys[] as $key ({}; . + {($key): ($old[$key] | walk(f))})
  else . end
  | f;
def paths: paths(.);
def leaf_paths: paths(scalars);

def transpose: . as $rows | [range(map(length) | max // 0) as $column | [$rows[range($rows | length)][$column]]];
def combinations: if length == 0 then [] else .[0][] as $head | [$head] + (.[1:] | combinations) end;
def combinations(n): [. as $choices | range(n) | $choices] | combinations;

def _pattern:
  if type == "string" then [., null]
  elif type == "array" and length > 0 then .
  else error("\(type) not a string or array") end;
def test($both): ($both | _pattern) as [$pattern, $flags] | test($pattern; $flags);
def match($both): ($both | _pattern) as [$pattern, $flags] | match($pattern; $flags);
def capture($both): ($both | _pattern) as [$pattern, $flags] | capture($pattern; $flags);
def capture(pattern; flags):
  match(pattern; flags) | [.captures[] | select(.name) | {name, value: .string}] | from_entries;
def scan(pattern): scan(pattern; null);
def scan(pattern; flags): match(pattern; flags + "g") | if .captures == [] then .string else [.captures[].string] end;
def splits($pattern): splits($pattern; null);
def splits($pattern; flags): split($pattern; flags)[];
def split($pattern; flags):
  . as $text
  | [match($pattern; "g" + flags)] as $found
  | [0, ($found[] | .offset + .length)] as $starts
  | [$found[].offset, length] as $ends
  | [$starts | keys[] as $part | $text[$starts[$part]:$ends[$part]]];
def sub(pattern; replacement): sub(pattern; replacement; "");
def gsub(pattern; replacement): sub(pattern; replacement; "g");
def gsub(pattern; replacement; flags): sub(pattern; replacement; flags + "g");

.
