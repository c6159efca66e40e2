/** What needs an operator, and the actions on many runs at once. */
@NullMarked
package dev.belfry.server.dashboard.attention;

import org.jspecify.annotations.NullMarked;
