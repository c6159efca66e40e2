/** Parses iCalendar (RFC 5545) events and expands them to dates. */
@NullMarked
package dev.belfry.internal.ical;

import org.jspecify.annotations.NullMarked;
