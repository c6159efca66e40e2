/** The pages that a server shows at its root: what ran, what will, and why not. */
@NullMarked
package dev.belfry.server.dashboard;

import org.jspecify.annotations.NullMarked;
