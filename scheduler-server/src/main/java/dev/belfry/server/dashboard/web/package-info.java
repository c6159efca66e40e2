/** Routing, sessions, templates and formatting, which every page uses. */
@NullMarked
package dev.belfry.server.dashboard.web;

import org.jspecify.annotations.NullMarked;
