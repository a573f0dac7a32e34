//! Compiles the manual's code as doctests.

#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
struct Embedding;

#[cfg(doctest)]
#[doc = include_str!("../../docs/review.md")]
struct Review;

#[cfg(doctest)]
#[doc = include_str!("../../docs/skills.md")]
struct Skills;

#[cfg(doctest)]
#[doc = include_str!("../../docs/headers.md")]
struct Headers;

#[cfg(doctest)]
#[doc = include_str!("../../docs/harnesses.md")]
struct Harnesses;

#[cfg(doctest)]
#[doc = include_str!("../../docs/replace-your-loader.md")]
struct ReplaceYourLoader;

#[cfg(doctest)]
#[doc = include_str!("../../docs/export.md")]
struct Export;

#[cfg(doctest)]
#[doc = include_str!("../../docs/search.md")]
struct Search;
