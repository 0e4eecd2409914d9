"""Why an answer was given: in numbers for programs, and in plain words for people."""
