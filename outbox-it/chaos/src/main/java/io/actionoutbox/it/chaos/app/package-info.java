/** The application that every node of the fault run deploys. It does what the run tells it to. */
@NullMarked
package io.actionoutbox.it.chaos.app;

import org.jspecify.annotations.NullMarked;
