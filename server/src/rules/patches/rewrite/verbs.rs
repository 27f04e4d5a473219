//! The verbs that rewrites can recognise and inflect.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

static FORMS: LazyLock<FxHashMap<String, (Verb, Form)>> = LazyLock::new(|| {
    let groups = include_str!("verbs.txt").split(';').filter_map(|group| group.rsplit_once(':'));
    let classes = [Class::Verb, Class::AlsoNoun, Class::MostlyNoun, Class::Manner];
    let verbs = groups.zip(classes).flat_map(|((_, words), class)| {
        words.split_whitespace().map(move |word| Verb {
            base: word.trim_end_matches('*'),
            doubles: word.ends_with('*'),
            class,
        })
    });
    let forms = [Form::Base, Form::Third, Form::Gerund];
    verbs.flat_map(|verb| forms.map(|form| (verb.inflected(form), (verb, form)))).collect()
});

#[derive(Clone, Copy)]
pub(super) struct Verb {
    pub base: &'static str,
    pub class: Class,
    doubles: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Verb,
    AlsoNoun,
    MostlyNoun,
    /// Says how a skill works, as "provides" does. Nobody asks for that.
    Manner,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Base,
    Third,
    Gerund,
}

impl Verb {
    /// A word in capitals is a name or a label, and no verb.
    pub fn parse(word: &str) -> Option<(Self, Form)> {
        word.chars().skip(1).all(|letter| !letter.is_uppercase()).then(|| FORMS.get(&word.to_lowercase()).copied())?
    }

    pub fn in_form(word: &str, form: Form) -> Option<Self> {
        Self::parse(word).filter(|(_, found)| *found == form).map(|(verb, _)| verb)
    }

    pub fn inflected(self, form: Form) -> String {
        let base = self.base;
        let (stem, last) = base.split_at(base.len() - 1);
        match (form, base) {
            (Form::Base, _) => base.to_owned(),
            (Form::Third, "be") => "is".to_owned(),
            (Form::Third, "have") => "has".to_owned(),
            (Form::Third, _) if last == "y" && !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
            (Form::Third, _) if ["s", "x", "z", "o", "ch", "sh"].iter().any(|end| base.ends_with(end)) => {
                format!("{base}es")
            }
            (Form::Third, _) => format!("{base}s"),
            (Form::Gerund, _) if self.doubles => format!("{base}{last}ing"),
            (Form::Gerund, _) if last == "e" && base != "be" => format!("{stem}ing"),
            (Form::Gerund, _) => format!("{base}ing"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_follows_the_ending() {
        for forms in [
            "verify verifies verifying",
            "deploy deploys deploying",
            "fix fixes fixing",
            "scan scans scanning",
            "halve halves halving",
            "have has having",
        ] {
            let verb = Verb::parse(forms.split(' ').next().unwrap()).unwrap().0;
            assert_eq!([Form::Base, Form::Third, Form::Gerund].map(|form| verb.inflected(form)).join(" "), forms);
        }
    }
}
