/** The job list, the job page and the job form. */
@NullMarked
package dev.belfry.server.dashboard.job;

import org.jspecify.annotations.NullMarked;
