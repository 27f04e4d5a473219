/// The rubric's seven categories.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    Description,
    Frontmatter,
    Length,
    Structure,
    Examples,
    Conciseness,
    AntiPatterns,
}

/// What a finding does to one category. Scores are computed from these alone, so every lost point has a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cost {
    pub category: Category,
    pub effect: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Deduct(u32),
    Cap(u32),
}

impl Category {
    pub const ALL: [Self; 7] = [
        Self::Description,
        Self::Frontmatter,
        Self::Length,
        Self::Structure,
        Self::Examples,
        Self::Conciseness,
        Self::AntiPatterns,
    ];

    /// In per cent.
    pub fn weight(self) -> u32 {
        match self {
            Self::Description => 25,
            Self::Frontmatter => 20,
            Self::Length | Self::Structure => 15,
            Self::Examples | Self::Conciseness => 10,
            Self::AntiPatterns => 5,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Description => "Description quality",
            Self::Frontmatter => "Frontmatter validity",
            Self::Length => "Length and progressive disclosure",
            Self::Structure => "Structure fit for type",
            Self::Examples => "Examples",
            Self::Conciseness => "Conciseness",
            Self::AntiPatterns => "Anti-pattern avoidance",
        }
    }
}
