//! Finds a description that promises what its body never mentions.

use super::exclusions::Scope;
use super::language::Language;
use super::lists::{List, length, lists};
use super::split_text::SplitText;
use super::terms::{Term, Terms, rarest_first};
use super::words::{Word, is_unspaced, words};

const FEWEST_BODY_WORDS: usize = 50;
/// Each word costs a pass over the body. A description of lawful length has fewer.
const MOST_WORDS_SOUGHT: usize = 400;
/// The opening of a body restates its description, so a word found there counts for more.
const OPENING_BYTES: usize = 1000;
const OPENING_BONUS: f32 = 0.5;
/// The credit that a description must earn from a body of `TYPICAL_BODY_BYTES`, as a share of its weight.
const LEAST_SUPPORT: f32 = 0.54;
const TYPICAL_BODY_BYTES: f32 = 8000.0;
/// The share of a keyword list that the body must hold.
const LEAST_LIST_SUPPORT: f32 = 0.35;
/// The same for the untranslated words of a description in another language than its body.
const LEAST_FOREIGN_SUPPORT: f32 = 0.2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// The most telling words of the description that the body lacks.
    pub missing: Vec<String>,
}

/// Whether the body fails to bear out the description, or a list of keywords in it. Says nothing unless the body
/// has 50 words.
pub fn mismatch(name: &str, description: &SplitText, body: &str) -> Option<Mismatch> {
    let (mut claimed, description) = (Scope::of(&description.words()).claimed, &description.text);
    let language = Language::of_words(&claimed);
    // Triggers in a second language are not expected in the body.
    claimed.retain(|word| language != Language::English || word.text.is_ascii());
    claimed.truncate(MOST_WORDS_SOUGHT);
    let lower = Body::new(body, &claimed);
    let terms = Terms::new(&claimed, description);
    let name = Terms::new(&words(name), name);
    let named = name.share(|part| terms.has(part.concept) || terms.iter().any(|term| term.stem.is_akin(part.stem)));
    let mut unsupported = if is_supported(named, &terms, language, &lower) {
        lists(&claimed).iter().find_map(|list| stray_keywords(list, description, &lower))?
    } else {
        terms
    };
    has_enough_words(body).then_some(())?;
    if Language::of(body) != language {
        // Between two languages, the name is the one thing that a true description is likely to repeat.
        (named == 0.0).then_some(())?;
        unsupported = untranslated(&claimed, description, language);
        (unsupported.share(|term| lower.find(term).is_some()) < LEAST_FOREIGN_SUPPORT).then_some(())?;
    }
    let missing = rarest_first(unsupported.iter().filter(|term| lower.find(term).is_none()), description);
    (missing.len() >= 2).then_some(Mismatch { missing })
}

/// The products that a description names, which a body in another language would name too.
fn untranslated(claimed: &[Word], description: &str, language: Language) -> Terms {
    let is_kept = |word: &&Word| match language {
        _ if !word.text.is_ascii() || word.is_quoted => false,
        Language::English => word.is_product(),
        // German gives every noun a capital.
        Language::OtherLatin => word.text[1..].contains(char::is_uppercase),
        _ => word.text.contains(char::is_uppercase),
    };
    Terms::new(&claimed.iter().filter(is_kept).copied().collect::<Vec<_>>(), description)
}

/// `named` is the share of the skill's name that the description holds.
fn is_supported(named: f32, terms: &Terms, language: Language, body: &Body) -> bool {
    // Outside English, stems fit less well, and half of all pairs of characters straddle two words.
    let (leniency, opening_bytes) = match language {
        Language::English => (1.0, 100.0),
        Language::OtherLatin | Language::OtherScript => (0.85, 100.0),
        Language::Chinese | Language::Japanese | Language::Korean => (0.6, 200.0),
    };
    // Early and repeated words are what the description is about.
    let weight = |term: &Term| term.rarity * term.count.min(3) as f32 / (1.0 + term.span.start as f32 / opening_bytes);
    let mut weighted: Vec<_> = terms.iter().map(|term| (term, weight(term))).collect();
    weighted.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
    let total: f32 = weighted.iter().map(|(_, weight)| weight).sum();
    // A long body holds more words by chance, and a description that spells out the name is likely its own.
    let chance = 0.095 * (body.0.len() as f32 / TYPICAL_BODY_BYTES).ln().clamp(-2.5, 1.0);
    // The constants give a description of very few words the benefit of the doubt.
    let mut owed = leniency * (LEAST_SUPPORT + chance - 0.22 * named) * (total + 0.5) - 0.25 * (1.0 + OPENING_BONUS);
    weighted.into_iter().any(|(term, weight)| {
        if let Some(offset) = body.find(term) {
            owed -= weight * if offset < OPENING_BYTES { 1.0 + OPENING_BONUS } else { 1.0 };
        }
        owed <= 0.0
    })
}

/// The terms of a list that has little to do with the body, if it is long or ranges over several fields.
fn stray_keywords(list: &List, description: &str, body: &Body) -> Option<Terms> {
    let keywords = list.count(|item| length(item) == 1 && item[0].text.is_ascii());
    if keywords < 10 && (list.items.len() < 8 || list.fields() < 4) {
        return None;
    }
    let terms = Terms::new(list.words, description);
    (terms.share(|term| body.find(term).is_some()) < LEAST_LIST_SUPPORT).then_some(terms)
}

fn has_enough_words(body: &str) -> bool {
    // Two characters of an unspaced script make about one word.
    body.split_whitespace().nth(FEWEST_BODY_WORDS - 1).is_some()
        || body.matches(is_unspaced).nth(FEWEST_BODY_WORDS * 2).is_some()
}

/// A body in lower case, to be searched for stems.
struct Body(String);

impl Body {
    fn new(body: &str, sought: &[Word]) -> Self {
        // Lowering every script is slow, and pointless unless a word that is sought starts with such a letter.
        let needs_unicode =
            sought.iter().any(|word| word.text.starts_with(|first: char| !first.is_ascii() && !is_unspaced(first)));
        Self(if needs_unicode { body.to_lowercase() } else { body.to_ascii_lowercase() })
    }

    /// Where a word first starts with the term's stem.
    fn find(&self, term: &Term) -> Option<usize> {
        let (text, padded) = (self.0.as_bytes(), term.stem.padded());
        let stem = &padded[..term.stem.len()];
        let starts_word =
            |&offset: &usize| offset == 0 || !stem[0].is_ascii() || !text[offset - 1].is_ascii_alphanumeric();
        memchr::memmem::find_iter(text, stem).find(starts_word)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RECIPES: &str = "Scales a recipe and converts its quantities. Use when cooking for more guests.";
    const CLUSTERS: &str = "Deploys Helm charts to Kubernetes clusters. Use when a rollout stalls or pods crash.";

    fn mismatch(name: &str, description: &str, body: &str) -> Option<Mismatch> {
        super::mismatch(name, &SplitText::new(description), body)
    }

    fn body() -> String {
        "Read the recipe and count the guests. Scale each quantity, then convert it to a kitchen measure.\n".repeat(4)
    }

    #[test]
    fn names_the_words_that_the_body_lacks() {
        let missing = mismatch("recipe-scaler", CLUSTERS, &body()).unwrap().missing;
        assert!(missing.contains(&"Helm".to_owned()) && missing.contains(&"Kubernetes".to_owned()), "{missing:?}");
    }

    #[test]
    fn accepts_the_skills_own_description() {
        let excluding = format!("{RECIPES} Not for Kubernetes, Helm, Terraform, Ansible, Puppet or Nomad.");
        let translated = format!("{RECIPES} Triggers: \"レシピの分量を変更して\", \"把食谱的份量加倍\".");
        for description in [RECIPES, &excluding, &translated, "Helps with stuff.", ""] {
            assert_eq!(mismatch("recipe-scaler", description, &body()), None, "{description}");
            assert_eq!(mismatch("", description, &body().to_uppercase()), None, "{description}");
        }
    }

    #[test]
    fn finds_stray_keywords_after_an_honest_description() {
        let description =
            format!("{RECIPES} Keywords: yoga, chess, tarot, golf, visas, loans, karaoke, bonsai, drones, wigs.");
        assert!(mismatch("recipe-scaler", &description, &body()).unwrap().missing.contains(&"tarot".to_owned()));
    }

    #[test]
    fn examples_need_not_be_in_the_body_when_the_name_is_spelt_out_in_another_form() {
        let description = "Converts recipe quantities: paprika, saffron, tahini, miso, quinoa and sumac.";
        assert_eq!(mismatch("conversion", description, &body()), None);
    }

    #[test]
    fn products_and_the_name_carry_over_to_another_language() {
        let japanese = "料理のレシピを読み、人数に合わせて材料の分量を計算します。\n".repeat(10);
        assert!(mismatch("recipe-scaler", CLUSTERS, &japanese).is_some());
        assert_eq!(mismatch("helm-rollout", CLUSTERS, &japanese), None);
        assert_eq!(mismatch("haibi", CLUSTERS, &format!("Kubernetes と Helm\n{japanese}")), None);
        assert_eq!(mismatch("demo", RECIPES, &japanese), None);
        assert!(mismatch("recipe-scaler", "把 Helm 图表部署到 Kubernetes 集群，并监控发布过程。", &body()).is_some());
        assert_eq!(mismatch("recipe-scaler", "按照客人的数量换算食谱里每种配料的用量。", &body()), None);
        assert_eq!(mismatch("recipe-scaler", "Rechnet die Mengen der Zutaten für mehr Gäste um.", &body()), None);
    }

    #[test]
    fn needs_fifty_words() {
        assert_eq!(mismatch("recipe-scaler", CLUSTERS, &"recipe ".repeat(49)), None);
        assert!(mismatch("recipe-scaler", CLUSTERS, &"recipe ".repeat(50)).is_some());
    }

    #[test]
    fn compares_within_other_languages() {
        for (body, own, other) in [
            (
                "Lee la receta y cuenta los invitados. Ajusta las cantidades de cada ingrediente.\n",
                "Ajusta las cantidades de una receta para más invitados.",
                "Despliega contenedores en un clúster y vigila los servidores.",
            ),
            (
                "料理のレシピを読み、人数に合わせて材料の分量を計算します。\n",
                "レシピの分量を人数に合わせて計算する。",
                "確定申告の医療費控除と住宅ローン控除を入力する。",
            ),
            (
                "Прочитайте рецепт и пересчитайте количество продуктов.\n",
                "Пересчитывает рецепт.",
                "Развёртывает кластер серверов.",
            ),
        ] {
            let body = body.repeat(10);
            assert_eq!(mismatch("scaler", own, &body), None, "{own}");
            assert!(mismatch("scaler", other, &body).is_some(), "{other}");
            assert_eq!(mismatch("recipe-scaler", RECIPES, &body), None, "{body}");
        }
    }
}
