"""A rule-based resolver for English, after Lee et al. (2011, 2013). Start at `teacher.Teacher`."""
