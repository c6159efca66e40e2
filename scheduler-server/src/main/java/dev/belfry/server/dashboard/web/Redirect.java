package dev.belfry.server.dashboard.web;

/** The result of a form's action: the page to open, and the notice that it shows once. */
public record Redirect(String page, String notice) {}
