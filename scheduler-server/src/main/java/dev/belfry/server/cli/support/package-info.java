/** The base classes of commands, name resolution and table output. */
@NullMarked
package dev.belfry.server.cli.support;

import org.jspecify.annotations.NullMarked;
