/** The public types of job data. */
@NullMarked
package dev.belfry.json;

import org.jspecify.annotations.NullMarked;
