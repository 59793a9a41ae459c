//! Tables for a terminal.

use std::fmt;

/// Writes rows in columns: `text_columns` flush left, and the others flush right. Empty columns are left out.
pub(crate) fn write<const N: usize>(
    f: &mut fmt::Formatter,
    text_columns: &[usize],
    head: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> fmt::Result {
    let rows: Vec<[String; N]> = [head.map(String::from)].into_iter().chain(rows).collect();
    let used = (0..N).filter(|&column| rows[1..].iter().any(|row| !row[column].is_empty()));
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let columns: Vec<_> = used.map(|column| (column, width(column))).collect();
    for row in &rows {
        let cell = |&(column, width): &(usize, usize)| {
            let text = &row[column];
            if text_columns.contains(&column) { format!("{text:<width$}") } else { format!("{text:>width$}") }
        };
        writeln!(f, "  {}", columns.iter().map(cell).collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}

/// An empty cell for `None`.
pub(crate) fn cell(value: Option<impl fmt::Display>) -> String {
    value.map_or_else(String::new, |value| value.to_string())
}
