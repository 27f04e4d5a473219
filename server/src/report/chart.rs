//! A bar chart. Only HTML draws it, so a report gives the same figures in a table too.

pub(super) struct Chart {
    pub caption: String,
    /// The value of a full bar.
    pub maximum: f64,
    /// One or two names. The last is the one of interest, and is drawn in the stronger colour.
    pub series: Vec<String>,
    /// A label, and a bar for each series.
    pub rows: Vec<(String, Vec<Bar>)>,
}

pub(super) struct Bar {
    /// `None` draws no bar, so that unmeasured never looks like zero.
    pub value: Option<f64>,
    /// Drawn as a whisker from its low end to its high end.
    pub interval: Option<(f64, f64)>,
    /// Written beside the bar.
    pub text: String,
}

impl Chart {
    /// A value as a CSS length along the track.
    pub fn length(&self, value: &f64) -> String {
        format!("{:.1}%", (100.0 * value / self.maximum).clamp(0.0, 100.0))
    }
}

impl Bar {
    pub fn of(value: Option<f64>) -> Self {
        Self { value, interval: None, text: value.map_or("not scored".to_owned(), |value| value.to_string()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Page;
    use crate::report::page::Block;

    #[test]
    fn draws_bars_and_intervals_in_html_only() {
        let bars = vec![Bar::of(None), Bar { value: Some(0.5), interval: Some((0.25, 1.5)), text: "50%".into() }];
        let mut page = Page::new("Title".into());
        page.push(Block::Chart(Chart {
            caption: "Pass rate".into(),
            maximum: 1.0,
            series: vec!["Without".into(), "With".into()],
            rows: vec![("<b>".into(), bars)],
        }));
        let html = page.html();
        assert!(html.contains("width: 50.0%") && html.contains("left: 25.0%; right: calc(100% - 100.0%)"), "{html}");
        assert_eq!(html.matches("class=\"bar").count(), 1);
        assert!(!html.contains("<b>"));
        assert_eq!(page.markdown(), "# Title\n");
    }
}
