//! The saved skills under one root, indexed once so that a keystroke does no library-wide work.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::Location;
use crate::agents::{Fit, Listing, ListingFit, Target};
use crate::syntax::frontmatter::Frontmatter;
use crate::vocabulary::{Collision, Topic, TopicIndex};

pub struct Library {
    /// Sorted by path.
    members: Vec<Member>,
    by_name: FxHashMap<String, Vec<usize>>,
    topics: OnceLock<TopicIndex>,
    listed_topics: OnceLock<Vec<Option<Topic>>>,
    /// By target.
    fits: [OnceLock<Option<ListingFit>>; 7],
    /// The three members with the longest descriptions.
    largest: Vec<usize>,
    /// Skills of the same names under the project's other roots.
    namesakes: Vec<Namesake>,
}

/// A skill as its siblings see it.
#[derive(Clone)]
pub struct Member {
    pub location: Location,
    pub name: String,
    pub description: String,
    pub is_manual_only: bool,
    /// Claude Code shows this after the description.
    pub when_to_use: Option<String>,
    /// Whether `paths` keeps it out of Claude Code's listing until a matching file is read.
    has_paths: bool,
    /// The text before the body, and its parse.
    head: String,
    frontmatter: Arc<Frontmatter>,
}

impl PartialEq for Member {
    fn eq(&self, other: &Self) -> bool {
        self.location == other.location && self.head == other.head
    }
}

/// A different skill with the same folder name, under another root that one agent also reads.
#[derive(PartialEq, Eq)]
pub struct Namesake {
    pub of: PathBuf,
    pub location: Location,
}

impl Member {
    pub fn new(location: Location, text: &str) -> Self {
        let frontmatter = Frontmatter::parse(text).unwrap_or_default();
        let manual =
            frontmatter.get("disable-model-invocation").and_then(|entry| crate::skill::keys::flag(&entry.value));
        Self {
            name: frontmatter.text("name").unwrap_or(location.implied_name()).to_owned(),
            description: frontmatter.text("description").unwrap_or_default().to_owned(),
            is_manual_only: manual == Some(true),
            when_to_use: frontmatter.text("when_to_use").map(str::to_owned),
            has_paths: frontmatter.get("paths").is_some_and(|paths| !paths.value.is_null()),
            head: text[..frontmatter.body_start].to_owned(),
            frontmatter: Arc::new(frontmatter),
            location,
        }
    }

    /// The saved frontmatter, if a text starts with the very same. That spares a check and most keystrokes a YAML parse.
    pub fn frontmatter_of(&self, text: &str) -> Option<Arc<Frontmatter>> {
        let is_closed =
            self.frontmatter.fences.is_some_and(|fences| fences.close.is_some()) && self.head.ends_with('\n');
        (is_closed && text.starts_with(&self.head)).then(|| Arc::clone(&self.frontmatter))
    }

    /// Whether siblings cannot tell the two apart.
    pub fn is_listed_like(&self, other: &Self) -> bool {
        (&self.name, &self.description, &self.when_to_use) == (&other.name, &other.description, &other.when_to_use)
            && (self.is_manual_only, self.has_paths) == (other.is_manual_only, other.has_paths)
    }

    /// The entry that an agent would list once any fault in the frontmatter is mended.
    pub fn listing(&self, agent: Target) -> Option<Listing> {
        let is_claude = matches!(agent, Target::ClaudeCode | Target::ClaudeCode20);
        let mut description = self.description.clone();
        description.extend(self.when_to_use.iter().filter(|_| is_claude).flat_map(|when| [" - ", when]));
        let limit = agent.profile().max_description.and_then(|limit| description.char_indices().nth(limit));
        description.truncate(limit.map_or(description.len(), |(at, _)| at));
        let is_listed = !(is_claude && (self.is_manual_only || self.has_paths))
            && agent.overlooks(&self.location.skill_file("")).is_none();
        is_listed.then(|| Listing { name: self.name.clone(), description, loss: None, notes: Vec::new() })
    }
}

/// The indexes follow from the members.
impl PartialEq for Library {
    fn eq(&self, other: &Self) -> bool {
        self.members == other.members && self.namesakes == other.namesakes
    }
}

impl Library {
    pub fn new(mut members: Vec<Member>, namesakes: Vec<Namesake>) -> Self {
        members.sort_unstable_by(|a, b| a.location.path.as_os_str().cmp(b.location.path.as_os_str()));
        let mut by_name: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, member) in members.iter().enumerate() {
            by_name.entry(member.name.clone()).or_default().push(index);
        }
        let mut largest: Vec<_> = (0..members.len()).filter(|&index| !members[index].is_manual_only).collect();
        largest.sort_by_key(|&index| std::cmp::Reverse(members[index].description.len()));
        largest.truncate(3);
        Self {
            members,
            by_name,
            topics: OnceLock::new(),
            listed_topics: OnceLock::new(),
            fits: Default::default(),
            largest,
            namesakes,
        }
    }

    pub fn members(&self) -> &[Member] {
        &self.members
    }

    pub fn position(&self, path: &Path) -> Option<usize> {
        self.members.binary_search_by(|member| member.location.path.as_os_str().cmp(path.as_os_str())).ok()
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Member> {
        self.by_name.get(name).into_iter().flatten().map(|&index| &self.members[index])
    }

    pub fn namesakes_of<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Location> {
        self.namesakes.iter().filter(move |namesake| namesake.of == path).map(|namesake| &namesake.location)
    }

    pub fn largest(&self) -> impl Iterator<Item = &Member> {
        self.largest.iter().map(|&index| &self.members[index])
    }

    /// How the members, in order, fit an agent's listing. One that the agent does not list counts as whole.
    pub fn fit(&self, agent: Target) -> Option<&ListingFit> {
        let measure = || {
            agent.profile().listing_budget?;
            let listings: Vec<_> = self.members.iter().map(|member| member.listing(agent)).collect();
            let fit = agent.fit_listing(&listings.iter().flatten().collect::<Vec<_>>())?;
            let mut listed = fit.skills.iter().copied();
            let skills =
                listings.iter().map(|listing| listing.as_ref().and_then(|_| listed.next()).unwrap_or(Fit::Whole));
            Some(ListingFit { skills: skills.collect(), ..fit })
        };
        self.fits[agent as usize].get_or_init(measure).as_ref()
    }

    /// The members that Claude Code would list, each with the topic of what it shows.
    pub fn listed_topics(&self) -> impl Iterator<Item = (&Member, &Topic)> {
        let topic =
            |member: &Member| member.listing(Target::ClaudeCode).map(|it| Topic::new(&it.name, &it.description));
        let topics = self.listed_topics.get_or_init(|| self.members.iter().map(topic).collect());
        self.members.iter().zip(topics).filter_map(|(member, topic)| Some((member, topic.as_ref()?)))
    }

    /// The members whose descriptions claim the same requests, worst first.
    pub fn collisions(&self, name: &str, description: &str, own_index: Option<usize>) -> Vec<Collision> {
        if self.members.len() == usize::from(own_index.is_some()) {
            return Vec::new();
        }
        let topics = self.topics.get_or_init(|| {
            TopicIndex::new(self.members.iter().map(|member| Topic::new(&member.name, &member.description)).collect())
        });
        match own_index.filter(|&own| self.members[own].name == name && self.members[own].description == description) {
            Some(own) => topics.collisions(&topics.topics()[own], own_index),
            None => topics.collisions(&Topic::new(name, description), own_index),
        }
    }
}
