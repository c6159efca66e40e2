/** Reads YAML and JSON that people wrote, with errors that name the line and the key. */
@NullMarked
package dev.belfry.server.document;

import org.jspecify.annotations.NullMarked;
