let () =
  match List.map int_of_string_opt (String.split_on_char ' ' (read_line ())) with
  | [ Some first; Some second ] -> Printf.printf "%d\n" (first + second)
  | _ ->
      prerr_endline "expected two numbers";
      exit 1
