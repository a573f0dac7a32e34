//! A harness's names for tools.

/// Rows of the harness's own names, each with the canonical names that they stand for.
pub(super) type ToolNames = &'static [(&'static [&'static str], &'static [&'static str])];

/// The canonical names that `name`, in any case, stands for in `table`.
pub(super) fn canonical(table: ToolNames, name: &str) -> Option<&'static [&'static str]> {
    let mut rows = table.iter();
    rows.find(|(own, _)| own.iter().any(|own| own.eq_ignore_ascii_case(name))).map(|row| row.1)
}
