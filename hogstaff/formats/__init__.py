"""Other people's files: downloads, rosters, score sheets and exports. Nothing here is stored."""
