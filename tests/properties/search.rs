//! Finding a part of a string, against the standard library.

use jstage::value::find_part_at;

use crate::generate::pick;
use crate::seeded;
use crate::skimmed::levels;

#[test]
fn a_part_is_found_where_it_first_stands() {
    for (seed, mut random) in seeded(1500) {
        // With few letters, many places nearly fit.
        let letters = &["a", "a", "b", "я", "ы", "東", "😀"][..random.usize(2..8)];
        let lengths = [[70, 6], [400, 12], [3000, 40]][random.usize(..3)].map(|most| random.usize(..most));
        let [mut text, mut part] =
            lengths.map(|length| String::from_iter((0..length).map(|_| pick(&mut random, letters))));
        part.insert_str(part.floor_char_boundary(part.len() / 4), pick(&mut random, &["", "b"]));
        text += pick(&mut random, &["", &part]);
        for level in levels() {
            assert_eq!(find_part_at(level, text.as_bytes(), part.as_bytes()), text.find(&part), "seed {seed}: {part}");
        }
    }
}
