/** The jobs file: definitions as YAML or JSON, read and written. */
@NullMarked
package dev.belfry.server.jobsfile;

import org.jspecify.annotations.NullMarked;
