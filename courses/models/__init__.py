from courses.models import (
    authoring,
    competitions,
    exams,
    flags,
    forms,
    gradebook,
    insight,
    marking,
    operations,
    wizard,
)
from courses.models.content import Assignment, Course, CourseData, Exercise, Item, Lesson, Revision
from courses.models.people import Member, Token, User
from courses.models.work import Attempt, Extension, FinishedLesson, Override, Sitting, Work

__all__ = [
    "Assignment",
    "Attempt",
    "Course",
    "CourseData",
    "Exercise",
    "Extension",
    "FinishedLesson",
    "Item",
    "Lesson",
    "Member",
    "Override",
    "Revision",
    "Sitting",
    "Token",
    "User",
    "Work",
    "authoring",
    "competitions",
    "exams",
    "flags",
    "forms",
    "gradebook",
    "insight",
    "marking",
    "operations",
    "wizard",
]
