/** Schedule builders and calendars for features that Quartz's lack. */
@NullMarked
package dev.belfry.trigger;

import org.jspecify.annotations.NullMarked;
