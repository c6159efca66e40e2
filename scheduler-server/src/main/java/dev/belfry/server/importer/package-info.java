/** The command that imports Quartz's tables. */
@NullMarked
package dev.belfry.server.importer;

import org.jspecify.annotations.NullMarked;
