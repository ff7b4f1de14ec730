/** What a plug-in offers for a run of the user's application. */
@NullMarked
package io.mqlab.api.app;

import org.jspecify.annotations.NullMarked;
