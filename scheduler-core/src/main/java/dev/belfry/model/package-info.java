/** What Belfry stores and reports, as immutable records that name no Quartz type. */
@NullMarked
package dev.belfry.model;

import org.jspecify.annotations.NullMarked;
