/** The processes of the user's application. */
@NullMarked
package io.mqlab.lab.app;

import org.jspecify.annotations.NullMarked;
