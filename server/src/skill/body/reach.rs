//! Which bundled files an agent can reach from the body.

use rustc_hash::FxHashSet;

use super::mentions::file_name;
use crate::skill::{BundledFile, Skill};
use crate::syntax::{Span, prose};

/// How an agent that starts from `SKILL.md` comes to know of a bundled file.
pub enum Reach<'a> {
    Direct,
    Through(&'a BundledFile),
    Never,
}

impl Skill {
    /// The bundled files that the body names, in the bundle's order.
    pub fn mentioned_files(&self) -> Vec<&BundledFile> {
        let files = self.bundle().files();
        let indexes = self.body.mentioned_files.get_or_init(|| {
            let names: FxHashSet<_> = self.body.mentions.iter().map(|mention| file_name(&mention.path)).collect();
            (0..files.len()).filter(|&index| names.contains(files[index].name())).collect()
        });
        indexes.iter().map(|&index| &files[index]).collect()
    }

    /// The reach of each bundled file, in the bundle's order. Any plausible mention counts.
    pub fn reach(&self) -> impl Iterator<Item = (&BundledFile, Reach<'_>)> {
        let bundle = self.bundle();
        let routes = self.body.routes.get_or_init(|| self.routes());
        bundle.files().iter().zip(routes).map(|(file, route)| match route {
            Route::Direct => (file, Reach::Direct),
            Route::Through(index) => (file, Reach::Through(&bundle.files()[*index])),
            Route::Unknown => (file, Reach::Never),
        })
    }

    fn routes(&self) -> Vec<Route> {
        let (bundle, text) = (self.bundle(), self.text());
        let files = bundle.files();
        let names: FxHashSet<_> =
            self.body.mentions.iter().map(|mention| file_name(&mention.path).to_lowercase()).collect();
        let is_direct = |file: &BundledFile| {
            file.is_housekeeping() || names.contains(&file.name().to_lowercase()) || is_named_loosely(text, file)
        };
        let mut routes: Vec<_> =
            files.iter().map(|file| if is_direct(file) { Route::Direct } else { Route::Unknown }).collect();
        let mut unknown: Vec<_> = (0..files.len()).filter(|&index| routes[index] == Route::Unknown).collect();
        let mut queue: Vec<_> = (0..files.len()).filter(|&index| routes[index] == Route::Direct).collect();
        let mut next = 0;
        while let Some(&source) = queue.get(next).filter(|_| !unknown.is_empty()) {
            next += 1;
            let file = &files[source];
            if file.is_housekeeping() || !file.is_markdown() && !file.is_script() {
                continue;
            }
            let mentioned = bundle.names_mentioned_by(file);
            unknown.retain(|&index| {
                let is_reached = mentioned.contains(files[index].name());
                if is_reached {
                    routes[index] = Route::Through(source);
                    queue.push(index);
                }
                !is_reached
            });
        }
        routes
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Route {
    Direct,
    Through(usize),
    Unknown,
}

/// By a name with spaces or no extension, by a telling stem, or by its folder as a whole.
fn is_named_loosely(text: &str, file: &BundledFile) -> bool {
    let found = |needle: &str, is_end: &dyn Fn(Span) -> bool| {
        memchr::memmem::find_iter(text.as_bytes(), needle).any(|at| is_end(Span::sized(at, needle.len())))
    };
    let in_code = |span: Span| text[..span.start].ends_with(['`', '/', '.']) && prose::is_whole_word(text, span);
    let is_folder_end = |span: Span| !text[span.end..].starts_with(|c: char| c.is_alphanumeric() || c == '_');
    found(file.name(), &|_| true)
        || !file.stem().is_empty() && found(file.stem(), &in_code)
        || file.path.rmatch_indices('/').any(|(end, _)| {
            let start = file.path[..end].rfind('/').map_or(0, |at| at + 1);
            found(&file.path[start..=end], &is_folder_end)
        })
}
