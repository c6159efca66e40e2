/** The transactions that complete, retry, settle, backfill and read runs. */
@NullMarked
package dev.belfry.jdbc.internal.run;

import org.jspecify.annotations.NullMarked;
