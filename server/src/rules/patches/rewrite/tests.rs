use proptest::prelude::*;

use super::*;
use crate::rules::description::padding;
use crate::scoring::Analysis;
use crate::testing::{fixture, seeded};

/// A body that offers no summary and no triggers.
const THIN: &str = "# Recipe units\n\n1. Read the ingredient list.\n2. Convert each quantity to grams.";

fn described(description: &str, rest: &str) -> Skill {
    fixture(&format!("description: {}\n{rest}", yaml::quoted(description)))
}

fn thin(description: &str) -> Skill {
    described(description, &format!("\n{THIN}"))
}

fn with_section(description: &str, section: &str) -> Skill {
    described(description, &format!("\n# Recipe units\n\n## When to use\n\n{section}"))
}

fn fixes_of(skill: &Skill, rule: &str) -> Vec<Fix> {
    let findings = crate::rules::check(skill).findings;
    let finding = findings.iter().find(|finding| finding.rule.id == rule);
    finding.unwrap_or_else(|| panic!("no {rule} in:\n{}", skill.text())).fixes(skill)
}

fn first(skill: &Skill, rule: &str) -> String {
    written(&fixes_of(skill, rule)[0].applied_to(skill).unwrap())
}

/// Each line is a description, ` => ` and its first rewrite, or `template`.
#[track_caller]
fn assert_rewrites(rule: &str, table: &str) {
    let wrong = table.trim().lines().filter_map(|line| {
        let (before, expected) = line.trim().split_once(" => ").unwrap();
        let found = first(&thin(before), rule);
        let is_template = found.contains("[TODO: ") && found.starts_with(before);
        (found != expected && !(is_template && expected == "template")).then(|| format!("{before}\n  {found}\n"))
    });
    assert_eq!(wrong.collect::<String>(), "");
}

#[test]
fn passive_clauses_become_directive() {
    assert_rewrites(
        "passive-description",
        r#"
        Weighs flour. Use when baking. Not for drinks. => Weighs flour. Use this skill whenever baking. Not for drinks.
        Weighs rye flour. This skill should be used when cups appear. => Weighs rye flour. Use this skill whenever cups appear.
        Weighs rye flour. Use only when cups appear. => Weighs rye flour. Use this skill only when cups appear.
        Weighs rye flour. Use right before baking. => Weighs rye flour. Use this skill right before baking.
        Weighs rye flour; use before baking. => Weighs rye flour; use this skill before baking.
        Weighs rye flour. Applies only to baking bread. => Weighs rye flour. Use this skill only for baking bread.
        Weighs rye flour. MUST BE USED for cakes. => Weighs rye flour. Always use this skill for cakes.
        Weighs rye flour. Triggers on "in grams", "by weight". => Weighs rye flour. Use this skill whenever the user says "in grams" or "by weight".
        Weighs rye flour. Triggers: cups, spoons, ounces. => Weighs rye flour. Use this skill whenever the request involves cups, spoons, or ounces.
        Weighs rye flour. Triggers: cups, spoons and ounces. => Weighs rye flour. Use this skill whenever the request involves cups, spoons and ounces.
        Weighs rye flour. Triggers: cups, halve a recipe. => Weighs rye flour. Use this skill for requests such as: cups, halve a recipe.
        Weighs rye flour. Trigger with a recipe link. => Weighs rye flour. Use this skill with a recipe link.
        Weighs rye flour. Use when user lists cups. => Weighs rye flour. Use this skill whenever the user lists cups.
        When the user wants to weigh, sift, or swap flour. => Use this skill whenever the user wants to weigh, sift, or swap flour.
        Weighs rye flour, and should be used when baking. => Weighs rye flour. Use this skill whenever baking.
        Checks rye flour when the user lists cups. => Checks rye flour. Use this skill whenever the user lists cups.
        Weighs rye flour. You should use this when baking. => Weighs rye flour. Use this skill whenever baking.
        This skill is used for weighing rye flour. => Use this skill for weighing rye flour.
        When the user lists cups, convert the flour to grams. => template
        "#,
    );
}

#[test]
fn the_first_person_becomes_the_third() {
    assert_rewrites(
        "first-person-description",
        "
        I convert cups and scale recipes. Use me when baking, sifting or kneading. => Converts cups and scales recipes. Use this skill whenever baking, sifting or kneading.
        I convert cups and scale recipes. Use me when baking. => Use this skill whenever the user asks to convert cups and scale recipes. Also use it when baking.
        I can help you weigh your flour. Use when baking. => Weighs the user's flour. Use this skill whenever baking.
        I'm a pastry calculator. Use when baking. => Pastry calculator. Use this skill whenever baking.
        Weighs flour. Use when I ask to bake or mention cups. => Weighs flour. Use this skill whenever the user asks to bake or mentions cups.
        Applies our pastry ratios. Use when baking. => Applies the team's pastry ratios. Use this skill whenever baking.
        I'll review menus for gaps, style slips and typos. => Use this skill whenever the user asks to review menus for gaps, style slips and typos.
        We use this skill to price our cakes. => Use this skill to price the team's cakes.
        Use this when I want to scale my bread recipe. => Use this skill whenever the user wants to scale their bread recipe.
        I fold sourdough and knead the rye. => template
        ",
    );
}

#[test]
fn a_summary_becomes_a_when_clause_without_being_said_twice() {
    assert_rewrites(
        "missing-when-clause",
        "
        Scales recipes, converts cups and audits menus. Not for drinks. => Use this skill whenever the user asks to scale recipes, convert cups or audit menus. Not for drinks.
        Extracts steps, lists and notes from recipes. => Use this skill whenever the user asks to extract steps, lists and notes from recipes.
        Fetch a recipe, scale it and print the result. => Use this skill whenever the user asks to fetch a recipe, scale it and print the result.
        Guidelines for scaling bread recipes. => Use this skill when scaling bread recipes.
        Oven: Set a timer. => Oven: Use this skill whenever the user asks to set a timer.
        Bake pastry by weight. Covers choux, brioche and tarts. => Use this skill whenever the user asks to bake pastry by weight, including choux, brioche and tarts.
        Pastry ratios. Covers choux, brioche and shortcrust. => Pastry ratios. Use this skill for choux, brioche and shortcrust.
        Design patterns for pastry kitchens. => Use this skill whenever the user needs design patterns for pastry kitchens.
        A tool that converts cups to grams. => Use this skill whenever the user asks to convert cups to grams.
        This skill helps users to scale bread recipes. => Use this skill whenever the user asks to scale bread recipes.
        Weighing and scaling bread recipes. => Use this skill when weighing and scaling bread recipes.
        Writing style for recipe cards. => template
        Get best practices for baking rye. => Use this skill whenever the user needs best practices for baking rye.
        Seasonal menu planning with local produce. => Use this skill for seasonal menu planning with local produce.
        Test Baking and Tasting prompt that lists cakes. => template
        Routes orders, triggers bakes and tracks trays. => Use this skill to route orders, trigger bakes and track trays.
        Test kitchen inventory. => template
        Provides pastry ratios by weight. => Use this skill whenever the user needs pastry ratios by weight.
        Creates a script that weighs flour and prints labels. => template
        Converts cups and kneads dough. => template
        ",
    );
}

#[test]
fn nobody_is_said_to_ask_for_the_method() {
    assert_rewrites("missing-when-clause", "Explains how to weigh rye flour and how to sift it. => template");
    assert_rewrites(
        "missing-when-clause",
        "
        Automatically scales bread recipes. => Use this skill to automatically scale bread recipes.
        Scale bread recipes — reads the yield first. => Use this skill whenever the user asks to scale bread recipes. Reads the yield first.
        Scale bread recipes by asking Paprika for the yield. => Use this skill to scale bread recipes by asking Paprika for the yield.
        Scales bread recipes by weighing each ingredient first. => Scales bread recipes by weighing each ingredient first. Use this skill whenever the user asks to scale bread recipes.
        Teach the user sourdough baking. => Use this skill to teach the user sourdough baking.
        Convert your bread recipes. => Use this skill to convert your bread recipes.
        Stop burning bread crusts. => Use this skill to stop burning bread crusts.
        Operate as a pastry chef. => Use this skill to operate as a pastry chef.
        Upload a photo to identify a pastry. => Use this skill to upload a photo to identify a pastry.
        Upload a recipe to Paprika. => Use this skill whenever the user asks to upload a recipe to Paprika.
        Deprecated: scales bread recipes. => template
        Finds deprecated oven models. => Use this skill whenever the user asks to find deprecated oven models.
        Provides bakers with pastry ratios. => Use this skill to provide bakers with pastry ratios.
        Performs hydration checks on bread recipes. => Use this skill to perform hydration checks on bread recipes.
        Fetches recipes, compares prices and sends orders. => Use this skill whenever the user asks to fetch recipes, compare prices and send orders.
        Weigh flour, scale recipes, convert cups, and knead at home. => Use this skill whenever the user asks to weigh flour, scale recipes, convert cups, and knead at home.
        ",
    );
}

#[test]
fn a_summary_with_no_verb_gives_its_purpose() {
    assert_rewrites(
        "missing-when-clause",
        "
        Pocket calculator for scaling bread recipes. => Pocket calculator. Use this skill for scaling bread recipes.
        Kitchen tool to convert cups and spoons. => Kitchen tool. Use this skill to convert cups and spoons.
        Bakery desk for menu planning, cost estimation and rotas. => Bakery desk. Use this skill for menu planning, cost estimation and rotas.
        Bakery desk on a phone. Converts cups and spoons to grams. => Bakery desk on a phone. Use this skill to convert cups and spoons to grams.
        Rye Helper - Convert cups and spoons to grams. => Rye Helper. Use this skill to convert cups and spoons to grams.
        Local recipe translation with a dictionary. => Use this skill for local recipe translation with a dictionary.
        Oven alerts for bakers, grocers and cafés. => template
        Oven timer designed for scaling bread recipes. => template
        Bakery desk on a phone. Install the pantry plugin first. => template
        Bakery desk on a phone. Writes are free for members. => template
        Local oven installation, cleaning, tuning and usage guide. => template
        Local bakery agent specializing in rye. => template
        Zyx recipe translation with a dictionary. => template
        ",
    );
}

#[test]
fn more_triggers_come_from_topics_keys_and_headings() {
    let one = "Weighs flour. Use this skill whenever cups appear.";
    for (skill, added) in [
        (thin(&format!("{one} Covers choux, brioche and tarts.")), "for choux, brioche and tarts."),
        (
            described(one, "triggers:\n  - rye ratio\n  - /rye\n  - oat swap"),
            "when the user mentions \"rye ratio\" or \"oat swap\".",
        ),
        (
            described(one, "when_to_use:\n  - Scaling a cake\n  - Halving a batch"),
            "when scaling a cake or halving a batch.",
        ),
        (with_section(one, "- \"double it\", \"in grams\""), "when the user says \"double it\" or \"in grams\"."),
        (
            described(
                one,
                "\n# Flour\n\n## Converting flour brands\n\nA.\n\n## Weighing rye flour\n\nB.\n\n## Replacing spelt flour\n\nC.",
            ),
            "when converting flour brands or weighing rye flour.",
        ),
    ] {
        assert_eq!(first(&skill, "few-triggers"), format!("{one} Also use it {added}"));
    }
    let two = "Weighs flour. Use this skill whenever cups or spoons appear.";
    assert!(first(&with_section(two, "- Halving a batch"), "few-triggers").ends_with("when halving a batch."));
    assert!(first(&with_section(two, "- The oven is hot"), "few-triggers").contains("[TODO: "));
}

#[test]
fn nothing_is_put_inside_a_sentence_or_after_a_cut() {
    let section = "- Scaling a cake\n- Halving a batch";
    let species = "Tracks starters. Use this skill whenever L. casei takes over.";
    assert!(first(&with_section(species, section), "few-triggers").starts_with(species));
    assert!(
        first(&with_section("Weighs rye flour. Use when cups and...", section), "passive-description")
            .ends_with("and...")
    );
    assert!(first(&thin("Weigh rye flour. See https://example.com/rye"), "missing-when-clause").ends_with("/rye"));
}

#[test]
fn every_title_says_that_the_person_changes() {
    let skill = with_section("I convert cups to grams.", "- Scaling a cake\n- Halving a batch\n- Pricing a menu");
    let titles: Vec<_> = fixes_of(&skill, "first-person-description").into_iter().map(|fix| fix.title).collect();
    assert!(
        titles.len() == 3 && titles.iter().all(|title| title.starts_with("Rewrite in the third person")),
        "{titles:?}"
    );
}

#[test]
fn triggers_come_from_the_authors_own_lists() {
    let summary = "Normalises ingredient quantity records.";
    for (section, clause) in [
        (
            "- The user wants a recipe in grams instead of cups\n- The user wants to double or halve a recipe",
            "whenever the user wants a recipe in grams instead of cups, or wants to double or halve a recipe.",
        ),
        (
            "- **Scaling a cake** — any size\n- Converting [cups](a.md) (US only)\n- Halving a batch\n\nDo not use for:\n\n- Mixing drinks",
            "when scaling a cake, converting cups, or halving a batch.",
        ),
        (
            "- User asks to weigh, sift, or swap flour\n- Halving a batch\n- User mentions cups",
            "whenever the user asks to weigh, sift, or swap flour; when the user mentions cups; or when halving a batch.",
        ),
        (
            "- Weighing rye, oats, or spelt\n- Triage where ovens fail\n- You want to give the user a menu\n- Halving a batch",
            "when weighing rye, oats, or spelt, or when halving a batch.",
        ),
        (
            "- Writing new Go code\n- Reviewing Go code\n- Halving a batch\n\nThen go on, and go home.",
            "when writing new Go code, reviewing Go code, or halving a batch.",
        ),
        (
            "Use it when the user wants to:\n\n- scale a cake,\n- sift sugar,\n- weigh flour.",
            "whenever the user wants to scale a cake, sift sugar, or weigh flour.",
        ),
    ] {
        let expected = format!("{summary} Use this skill {clause}");
        assert_eq!(first(&with_section(summary, section), "missing-when-clause"), expected);
    }
    let skill =
        with_section("Weighs flour. Use when baking. Not for tea.", "- Baking\n- Scaling a cake\n- Halving a batch");
    assert_eq!(
        first(&skill, "passive-description"),
        "Weighs flour. Use this skill whenever baking. Also use it when scaling a cake or halving a batch. Not for tea."
    );
    let skill = described("Pastry ratios by weight.", "when_to_use: When the user asks about choux, brioche or tarts");
    assert!(first(&skill, "missing-when-clause").ends_with("whenever the user asks about choux, brioche or tarts."));
}

#[test]
fn a_section_about_the_subject_holds_no_triggers() {
    let body = "\n# Recipe units\n\n## When to use yeast\n\n- Making bread\n- Making pizza\n- Making buns";
    assert_eq!(
        fixes_of(&described("Pastry ratios by weight.", body), "missing-when-clause")[0].level,
        FixLevel::Template
    );
}

#[test]
fn a_draft_starts_from_the_opening_sentence() {
    let file = "==> skills/units/SKILL.md <==\n# Units\n\nConverts recipe quantities to metric.\n\n1. Read the list.\n";
    assert!(first(&fixture(file), "missing-frontmatter").contains("recipe quantities to metric."));
    let file = "==> skills/units/SKILL.md <==\n# Units\n\nFollow the steps below with care.\n";
    assert!(first(&fixture(file), "missing-frontmatter").starts_with("[TODO: "));
}

#[test]
fn wording_suits_a_subagent_and_a_manual_skill() {
    let agent =
        fixture("==> .claude/agents/baker.md <==\n---\nname: baker\n---\nReviews bread recipes for hydration.\n");
    assert!(first(&agent, "missing-description").starts_with("Use this agent whenever the user asks to review bread"));
    let manual = described("Scales bread recipes.", &format!("disable-model-invocation: true\n\n{THIN}"));
    assert_eq!(first(&manual, "missing-when-clause"), "Use this skill to scale bread recipes.");
}

#[test]
fn another_language_gets_no_english() {
    let spanish = "Convierte las cantidades de una receta. Usar cuando el usuario pide una conversión de la receta.";
    let skill = thin(&[spanish; 6].join(" "));
    assert_eq!(fixes_of(&skill, "long-description")[0].level, FixLevel::Template);
    let file = "==> skills/units/SKILL.md <==\n# Unidades\n\nConvierte las cantidades de una receta a los gramos.\n";
    assert_eq!(first(&fixture(file), "missing-frontmatter"), "Convierte las cantidades de una receta a los gramos.");
}

#[test]
fn shortening_keeps_the_summary_the_triggers_and_the_boundary() {
    let ending = "Use this skill whenever the user asks to scale, halve or double a recipe. Not for drinks.";
    let short = first(&thin(&format!("Converts recipes.{} {ending}", padding!())), "long-description");
    assert!(short.len() <= 500 && short.starts_with("Converts recipes. It") && short.ends_with(ending), "{short}");
    let phrases =
        |count: usize| (0..count).map(|size| format!("\"scale the cake to {size} guests\", ")).collect::<String>();
    let listing = |count| {
        thin(&format!("Scales cakes. Use this skill whenever the user says {}or \"halve it\".", phrases(count)))
    };
    assert_eq!(shortened(&listing(20), 500)[0].level, FixLevel::Template);
    let short = shortened(&listing(40), 1024).remove(0).text;
    assert!(short.len() <= 1024 && short.ends_with("guests\", or \"halve it\"."), "{short}");
}

#[test]
fn wording_and_repeats_go_before_any_sentence() {
    for (before, after) in [
        (
            "This skill scales cakes in order to feed \"in order to\" fans.",
            "Scales cakes to feed \"in order to\" fans.",
        ),
        ("Comprehensive cake scaler. Do NOT use this skill for tea.", "Cake scaler. Not for tea."),
        (
            "Scales rye bread. Covers buns, rye breads, tarts and pies, or cakes.",
            "Scales rye bread. Covers buns, tarts and pies, or cakes.",
        ),
        (
            "Use for rye bread. Triggers: buns, \"rye bread\", tarts, pies.",
            "Use for rye bread. Triggers: buns, tarts, pies.",
        ),
    ] {
        assert_eq!(shorten::gently(before, after.len()).unwrap().text, after);
    }
    for needed in [
        "A comprehensive audit of cakes.",
        "Use for bread of rye. Triggers: buns, \"rye bread\", tarts, pies.",
        "Scales cakes, pies, buns and tarts for parties at home. Detects stale yeast.",
        "Scales cakes, pies, buns and tarts for parties at home. Distinct from cakes.",
    ] {
        assert!(shorten::gently(needed, needed.len() - 1).is_none(), "{needed}");
    }
}

#[test]
fn a_sentence_that_names_a_product_or_a_sibling_is_never_dropped() {
    for needed in ["It reads Paprika exports.", "Drinks belong to bar-units."] {
        let text =
            format!("Converts recipes. Use this skill to scale, halve or double a recipe.{} {needed}", padding!());
        assert!(first(&thin(&text), "long-description").ends_with(needed));
    }
}

#[test]
fn a_second_rewrite_finds_nothing_to_add() {
    let section = "- Scaling a cake\n- Halving a batch\n- Doubling a stew\n- Weighing yeast\n- Pricing a menu";
    for description in
        ["I weigh rye flour.", "Weighs rye flour. Use when baking.", "Pastry ratios by weight.", "Helps with stuff."]
    {
        let skill = with_section(description, section);
        let fix = fixes(&skill, |_| true).remove(0);
        assert_eq!(fix.level, FixLevel::Unsafe, "{description}");
        assert_eq!(fixes(&fix.applied_to(&skill).unwrap(), |_| true)[0].level, FixLevel::Template, "{description}");
    }
}

#[test]
fn a_directive_is_worded_briefly_rather_than_cross_the_limit() {
    let text = format!("Weighs {} flour. Use when baking, sifting or kneading.", "x".repeat(441));
    assert!(first(&thin(&text), "passive-description").ends_with("Use whenever baking, sifting or kneading."));
}

#[test]
fn a_template_that_would_cross_the_limit_is_a_comment() {
    let skill = thin(&format!("Pastry ratios for {} flour.", "x".repeat(460)));
    let fixed = fixes_of(&skill, "missing-when-clause")[0].applied_to(&skill).unwrap();
    assert!(fixed.text().contains("# [TODO: three requests") && written(&fixed) == written(&skill));
}

#[test]
fn a_boundary_clears_the_collision_at_both_ends() {
    let sibling = "Reviews a recipe and checks its quantities. Use when the user asks to check a recipe.";
    let pair = |name: &str, own: &str, other_name: &str, other: &str| {
        let file = |name, description| format!("---\nname: {name}\ndescription: {description}\n---\n{THIN}\n");
        fixture(&format!(
            "==> skills/{name}/SKILL.md <==\n{}==> ../{other_name}/SKILL.md <==\n{}",
            file(name, own),
            file(other_name, other)
        ))
    };
    let own = "Checks the quantities in a recipe. Use when the user asks to review a recipe.";
    for name in ["recipe-review", "review"] {
        let fixed = first(&pair("recipe-check", own, name, sibling), "colliding-description");
        assert_eq!(fixed, format!("{own} Not for requests that the {name} skill covers."));
        assert_eq!(rivals(&pair(name, sibling, "recipe-check", own), sibling).len(), 1);
        assert_eq!(rivals(&pair(name, sibling, "recipe-check", &fixed), sibling), []);
    }
    let reworded = "Verifies the amounts in a recipe. Use when the user asks to audit a recipe.";
    let fixed = first(&pair("recipe-check", own, "recipe-review", reworded), "colliding-description");
    assert!(fixed.ends_with("that the recipe-review skill covers."), "{fixed}");
    let grader = format!("Grades a menu. {own}");
    let fixed = first(&pair("recipe-check", own, "recipe-review", &grader), "colliding-description");
    assert_eq!(fixed, format!("{own} Not for grading a menu; use recipe-review for that."));
}

#[test]
fn a_slash_command_alone_is_not_padded_with_the_workflow() {
    let skill = thin("Use when the message contains /recipe-units. Runs the parse, convert and round pipeline.");
    let fixes = fixes_of(&skill, "slash-only-trigger");
    assert!(fixes.iter().any(|fix| fix.patch().contains("[TODO: three requests")));
    assert!(fixes.iter().any(|fix| fix.patch().contains("disable-model-invocation")));
    let with_summary = described("Use when the message contains /recipe-units.", "");
    assert!(
        first(&with_summary, "slash-only-trigger").contains("Also use it when the user asks to convert the quantities")
    );
}

const PIECES: &str = "((I|I'll|me|my|our|Use|use this skill|when|When the user|Triggers on|Not for|Converts|scale|scaling|\
                      and|or|to|the|recipes|cups|Covers|including|guide for|é|請求|İ|\\(|\\)|\"|'|“|”|`|—)(, |\\. |; |: | | | | |)){1,30}";

proptest! {
    #![proptest_config(seeded(256))]
    #[test]
    fn no_fix_panics_or_lowers_the_score(description in PIECES, item in PIECES) {
        let skill = with_section(&description, &format!("- {item}\n- Halving a batch"));
        let before = Analysis::new(skill.with_text(skill.text().to_owned()).unwrap()).score().unwrap().exact();
        for fix in fixes(&skill, |_| true).into_iter().chain(as_fixes(&skill, shortened(&skill, 40))) {
            let after = Analysis::new(fix.applied_to(&skill).unwrap());
            prop_assert!(after.score().unwrap().exact() >= before, "{fix:?}");
        }
        prop_assert!(!drafts(&skill).is_empty());
    }
}
