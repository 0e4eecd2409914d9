"""Who is who: joining layers, matching a column, clustering unknown names, and the corrections that overrule them."""
