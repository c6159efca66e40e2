/** The JSON form of the model and of job data. */
@NullMarked
package dev.belfry.internal.json;

import org.jspecify.annotations.NullMarked;
