/** Creates, migrates and checks the schema. */
@NullMarked
package dev.belfry.jdbc.internal.schema;

import org.jspecify.annotations.NullMarked;
