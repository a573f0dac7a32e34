//! What the search knows of English, in which most skills are written.

use std::sync::LazyLock;

use foldhash::HashSet;
use frostem::{Algorithm, Stemmer};

/// Descriptions are terse, so words such as "should" are rare in them, and would pass for topics.
const STOP_WORDS: &str = "\
    a about above after again against all also although always am an and another any anything are \
    as at be because been before being below between both but by can cannot could did do does \
    doing don done down during each either else etc even ever every few for from further had has \
    have having he her here him his how however i if in instead into is it its itself just least \
    less ll many may me might more most much must my neither never no nor not nothing now of off \
    on once one only onto or other others otherwise our out over own per please rather re s same \
    several shall she should since so some someone something still such t than that the their \
    them then there these they this those though three through to too two under unless until up \
    upon us ve very via was we well were what when whenever where whether which while who whose \
    why will with within without would yet you your";

/// The words in which any task is set, whatever it is about.
const TASK_WORDS: &str = "\
    answer app column contain create directory exact example field file find first folder follow \
    format get give given help include input keep key last list make name need new note number \
    output path provide put result root run save set step sure take task use value want work write";

/// No English word is longer, and the stemmer's time can grow with the square of the length.
const LONGEST_WORD: usize = 64;

/// Whether a word in lower case says nothing of a topic.
pub(crate) fn is_stop_word(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| STOP_WORDS.split(' ').collect());
    WORDS.contains(word)
}

/// Whether a stem says little of a task's topic.
pub(crate) fn is_task_word(term: &str) -> bool {
    static STEMS: LazyLock<HashSet<String>> =
        LazyLock::new(|| TASK_WORDS.split(' ').map(stem).collect());
    STEMS.contains(term)
}

/// The stem of a word in lower case: `test` for `testing`.
pub(crate) fn stem(word: &str) -> String {
    if word.len() > LONGEST_WORD {
        return word.to_owned();
    }
    Stemmer::new(Algorithm::English).stem(word).into_owned()
}
