/** What the views of all kinds of result share. */
@NullMarked
package io.mqlab.report;

import org.jspecify.annotations.NullMarked;
