use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "unstructured-body",
    summary: "A body that is not in English has next to no sections.",
    reason: "We cannot tell which section a heading in another language stands for, but every type of skill needs at \
        least four. With fewer than two headings under the title, each one short of four costs 20 points of \
        structure, and examples score 0 if there is no code or quotation either.",
    basis: Basis::Rubric,
    impact: Impact::Costly,
    fix: FixLevel::Template,
    scope: Scope::Bodies,
    bad: "# Recetas\n\nConvierte las cantidades de una receta cuando el usuario lo pide, y redondea el resultado.",
    good: "# Recetas\n\n## Pasos\n\nConvierte las cantidades de una receta cuando el usuario lo pide.\n\n## Salida\n\nUna lista con los gramos de cada ingrediente.",
    check: Check::Skill(check),
};

const LEAST_SECTIONS: u32 = 4;

fn check(skill: &Skill, findings: &mut Findings) {
    if skill.body.is_english {
        return;
    }
    let is_filled = |content: Span| crate::skill::placeholders::first_in(&skill.placeholders, content).is_none();
    let sections =
        skill.markdown().headings.iter().skip(1).filter(|heading| is_filled(heading.content)).take(2).count() as u32;
    if sections >= 2 {
        return;
    }
    let finding = findings.add(
        skill.body_anchor(),
        "The body has next to no sections, and a skill needs some for its steps, examples and checks",
    );
    // The opening text may serve as the overview.
    finding.deduct(Category::Structure, 20 * (LEAST_SECTIONS - 1 - sections));
    if !skill.has_examples() && prose::quotations(&skill.text()[skill.source.body]).is_empty() {
        finding.cap(Category::Examples, 0);
    }
    finding.fix(|skill| {
        patches::note_at_end(
            skill,
            "Mark the sections to add",
            "add sections for the steps, an example and how to check the result",
        )
    });
}
