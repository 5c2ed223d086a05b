//! Documents in odd layouts, each comment numbered and with the path of the entry that it belongs to.

use fastrand::Rng;
use jstage::value::Value;

use crate::generate::pick;

pub struct Layout<'a> {
    pub random: &'a mut Rng,
    pub text: String,
    pub comments: Vec<(String, Vec<Value>)>,
    pub has_anchors: bool,
    path: Vec<Value>,
    names: usize,
    /// The names of finished YAML anchors, and whether each is a mapping.
    anchors: Vec<(String, bool)>,
}

impl<'a> Layout<'a> {
    pub fn new(random: &'a mut Rng) -> Layout<'a> {
        Layout {
            random,
            text: String::new(),
            comments: Vec::new(),
            has_anchors: true,
            path: Vec::new(),
            names: 0,
            anchors: Vec::new(),
        }
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.random.u8(..count) == 0
    }

    fn push(&mut self, choices: &[&str]) {
        self.text += pick(self.random, choices);
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("{}{}", pick(self.random, &["z", "k", "a"]), self.names)
    }

    fn comment(&mut self, before: &str, after: &str) {
        let comment = format!("note, {}: é.", self.comments.len());
        self.text += &[before, &comment, after].concat();
        self.comments.push((comment, self.path.clone()));
    }

    fn inside(&mut self, key: impl Into<Value>, write: impl FnOnce(&mut Self)) {
        self.path.push(key.into());
        write(self);
        self.path.pop();
    }

    fn end_line(&mut self, sign: &str) {
        if self.one_in(3) {
            self.comment(&format!("  {sign} "), "");
        }
        self.text += "\n";
    }

    /// Blank lines, and comments that belong to no entry.
    fn loose(&mut self, margin: &str) {
        match self.random.u8(..8) {
            0 => self.text += "\n",
            1 => self.comment(&format!("\n{margin} "), "\n\n"),
            _ => {}
        }
    }

    fn above(&mut self, margin: &str) {
        if self.one_in(3) {
            self.comment(&format!("{margin} "), "\n");
        }
    }

    /// Entries between brackets. `sign` starts a comment, if the format has any here.
    fn list(&mut self, is_object: bool, sign: Option<&str>, between: &[&str], mut value: impl FnMut(&mut Self)) {
        let (count, shape, margin) = (self.random.usize(..4), self.random.u8(..4), " ".repeat(30 + self.path.len()));
        let (is_on_lines, has_leading_commas) = (shape < 2, shape == 2 && sign.is_some());
        let comment = sign.map(|sign| [&margin, sign].concat());
        self.text += if is_object { "{" } else { "[" };
        for position in 0..count {
            let name = self.name();
            if is_on_lines {
                self.text += if position == 0 { "\n" } else { "" };
                comment.iter().for_each(|comment| self.loose(comment));
            }
            self.inside(if is_object { name.as_str().into() } else { Value::from(position) }, |layout| {
                if is_on_lines {
                    comment.iter().for_each(|comment| layout.above(comment));
                    layout.text += &margin;
                } else if has_leading_commas && position > 0 {
                    layout.text += &format!("\n{margin}, ");
                } else {
                    layout.push(if position == 0 { &["", " "] } else { &[",", ", ", " , "] });
                }
                if is_object {
                    layout.text += &format!("\"{name}\"");
                    layout.push(between);
                }
                value(layout);
                if is_on_lines {
                    let has_comma = position + 1 < count || (sign.is_some() && layout.one_in(2));
                    layout.text += if has_comma { "," } else { "" };
                    match sign {
                        Some(sign) => layout.end_line(sign),
                        None => layout.text += "\n",
                    }
                }
            });
        }
        self.text += if is_on_lines && count > 0 { &margin } else { "" };
        self.text += if is_object { "}" } else { "]" };
    }

    pub fn json(&mut self, depth: u8, sign: Option<&str>) {
        if depth == 0 || (!self.path.is_empty() && self.one_in(2)) {
            return self.push(&["1", "4.10", "\"a\"", "\"\\u0041, //\"", "null", "true", "-2e3"]);
        }
        let is_object = self.random.bool();
        self.list(is_object, sign, &[":", ": ", " : "], |layout| layout.json(depth - 1, sign));
    }

    fn yaml_flow(&mut self, depth: u8) {
        if depth == 0 {
            return self.push(&[
                "1",
                "0x1F",
                "word",
                "two words",
                "'it''s'",
                "\"a\\\" #\"",
                "~",
                "yes",
                "!Ref é",
                "True",
            ]);
        }
        let is_object = self.random.bool();
        self.list(is_object, Some("#"), &[": ", ":  "], |layout| {
            let depth = layout.random.u8(..depth);
            layout.yaml_flow(depth)
        });
    }

    /// A block collection at `column`. If `is_compact`, its first entry follows a dash.
    pub fn yaml(&mut self, depth: u8, column: usize, is_mapping: bool, is_compact: bool) {
        let margin = " ".repeat(column);
        let merged = self.anchors.iter().rfind(|(_, is_mapping)| *is_mapping).cloned();
        let (count, merge_place) = (self.random.usize(1..5), self.random.usize(1..6));
        for position in 0..count {
            let (name, starts_line) = (self.name(), position > 0 || !is_compact);
            if let Some((anchor, _)) = merged.as_ref().filter(|_| is_mapping && position == merge_place) {
                self.text += &format!("{margin}<<: ");
                let (inline, alias) = (self.name(), format!("*{anchor}"));
                self.push(&[&alias, &alias, &format!("[{alias}]"), &format!("{{{inline}: 1, <<: {alias} }}")]);
                self.text += "\n";
            }
            if starts_line {
                self.loose(&format!("{margin}#"));
            }
            self.inside(if is_mapping { name.as_str().into() } else { Value::from(position) }, |layout| {
                if starts_line {
                    layout.above(&format!("{margin}#"));
                    layout.text += &margin;
                }
                match is_mapping {
                    true => layout.push(&[
                        &format!("{name}:"),
                        &format!("{name}:"),
                        &format!("'{name}' :"),
                        &format!("? {name}\n{margin}:"),
                    ]),
                    false => layout.text += "-",
                }
                layout.yaml_value(depth, column, is_mapping);
            });
        }
    }

    fn yaml_value(&mut self, depth: u8, column: usize, is_under_key: bool) {
        let (choice, is_mapping, inner) = (self.random.u8(..12), self.random.bool(), " ".repeat(column + 3));
        if choice == 0 && !self.anchors.is_empty() {
            self.text += &format!(" *{}", self.anchors[self.random.usize(..self.anchors.len())].0);
            return self.end_line("#");
        }
        let anchor = (self.has_anchors && self.one_in(8)).then(|| self.name());
        self.text.extend(anchor.iter().map(|anchor| format!(" &{anchor}")));
        let is_block = choice > 6 && depth > 0;
        match choice {
            _ if is_block && !is_under_key && anchor.is_none() && self.random.bool() => {
                let width = self.random.usize(1..4);
                self.text += &" ".repeat(width);
                self.yaml(depth - 1, column + 1 + width, is_mapping, true);
            }
            _ if is_block => {
                self.push(&["", "", "", " !Tag"]);
                self.end_line("#");
                let step = self.random.usize(usize::from(is_mapping || !is_under_key)..5);
                self.yaml(depth - 1, column + step, is_mapping, false);
            }
            1 => {
                self.push(&[" |", " |-", " >", " >-", " |+", " |2"]);
                self.end_line("#");
                self.push(&[
                    &format!("{inner}one\n"),
                    &format!("{inner}one # two\n{inner}three\n\n{inner}  four\n{inner}five six\n"),
                ]);
            }
            2 => {
                self.push(&["", " !Bare", &format!(" one\n{inner}two"), &format!("\n{inner}\"one\n{inner}two\"")]);
                self.end_line("#");
            }
            _ => {
                self.push(&[" ", "   "]);
                self.yaml_flow(if choice == 3 { 2 } else { 0 });
                self.end_line("#");
            }
        }
        self.anchors.extend(anchor.map(|anchor| (anchor, is_block && is_mapping)));
    }

    fn toml_value(&mut self, depth: u8) {
        if depth == 0 || !self.one_in(3) {
            let strings = ["\"a # ]\"", "'b'", "\"\"\"\nc\nd\"\"\"", "'''e'''"];
            let others = ["1", "1_000", "0xff", "1.5", "inf", "true", "2031-02-03", "2031-02-03 08:00:00Z"];
            return self.push(&[&strings[..], &others].concat());
        }
        match self.random.u8(..4) {
            0 => self.text += "{ b.x = 1, c = 2, b.y = 3 }",
            kind => self.list(kind == 1, Some("#"), &["=", " = "], |layout| layout.toml_value(depth - 1)),
        }
    }

    /// The pairs of a table, and then its tables. `header` ends with a dot unless it is empty.
    pub fn toml(&mut self, depth: u8, header: &str, has_pairs: bool) {
        let (margin, dotted) = (pick(self.random, &["", "", "  "]), self.name());
        for _ in 0..if has_pairs { self.random.u8(..4) } else { 0 } {
            let (name, is_dotted, outer) = (self.name(), self.one_in(4), self.path.len());
            self.loose("#");
            self.path.extend(is_dotted.then(|| dotted.as_str().into()).into_iter().chain([name.as_str().into()]));
            self.above("#");
            self.text += &if is_dotted { format!("{margin}{dotted} . \"{name}\"") } else { format!("{margin}{name}") };
            self.push(&[" = ", "=", "   = "]);
            self.toml_value(2);
            self.end_line("#");
            self.path.truncate(outer);
        }
        for _ in 0..if depth > 0 { self.random.u8(u8::from(!has_pairs)..3) } else { 0 } {
            let name = self.name();
            let inner = format!("{header}{name}.");
            let section = |layout: &mut Self, opener: &str, closer: &str| {
                layout.push(&["", "\n"]);
                layout.above("#");
                layout.text += &format!("{margin}{opener}{header}{name}{closer}");
                layout.end_line("#");
                layout.toml(depth - 1, &inner, true);
            };
            self.inside(name.as_str(), |layout| match layout.random.u8(..4) {
                0 => (0..layout.random.usize(1..4))
                    .for_each(|index| layout.inside(index, |layout| section(layout, "[[", "]]"))),
                1 if depth > 1 => layout.toml(depth - 1, &inner, false),
                _ => section(layout, "[ ", "]"),
            });
        }
    }

    pub fn xml(&mut self, depth: u8) {
        let name = pick(self.random, &["a", "b", "p:c"]);
        self.text += &format!("<{name}");
        for _ in 0..self.random.u8(..3) {
            let name = self.name();
            self.push(&[" ", "\n    "]);
            self.push(&[&format!("{name}=\"1\""), &format!("{name} = '&#38;\">'")]);
        }
        if depth == 0 || self.one_in(5) {
            return self.push(&["/>", " />"]);
        }
        self.push(&[">", " >"]);
        for _ in 0..self.random.u8(..5) {
            match self.random.bool() {
                true => self.xml(depth - 1),
                false => self.push(&["\n  ", "x &#38; y", "<![CDATA[<]]>", "<!-- remark -->", "<?do it?>"]),
            }
        }
        self.push(&[&format!("</{name}>"), &format!("</{name} >")]);
    }
}
